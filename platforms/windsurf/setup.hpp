// Installing and checking Windsurf: Devin Desktop as it is now, and Cascade in older installs.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::windsurf {

Platform platform();

}  // namespace rch::windsurf
