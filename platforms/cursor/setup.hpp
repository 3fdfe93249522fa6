// Installing and checking Cursor.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::cursor {

Platform platform();

}  // namespace rch::cursor
