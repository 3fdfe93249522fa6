// Installing and checking the block in replit.md.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::replit {

Platform platform();

}  // namespace rch::replit
