// Installing into OpenCode.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::opencode {

Platform platform();

}  // namespace rch::opencode
