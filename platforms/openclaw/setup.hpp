// Installing into OpenClaw.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::openclaw {

Platform platform();

}  // namespace rch::openclaw
