// Gemini CLI.
#pragma once

#include "shared/host.hpp"

namespace rch::gemini {

const Host& host();

}  // namespace rch::gemini
