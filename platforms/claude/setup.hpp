// Claude Code, for install, doctor and verify.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::claude {

Platform platform();

}  // namespace rch::claude
