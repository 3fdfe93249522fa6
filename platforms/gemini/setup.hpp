// Gemini CLI, for install, doctor and verify.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::gemini {

Platform platform();

}  // namespace rch::gemini
