// Kimi Code.
#pragma once

#include "shared/host.hpp"

namespace rch::kimi {

const Host& host();

}  // namespace rch::kimi
