// GitHub Copilot CLI.
#pragma once

#include "shared/host.hpp"

namespace rch::copilot {

const Host& host();

}  // namespace rch::copilot
