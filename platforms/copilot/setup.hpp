// GitHub Copilot CLI, for install, doctor and verify.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::copilot {

Platform platform();

}  // namespace rch::copilot
