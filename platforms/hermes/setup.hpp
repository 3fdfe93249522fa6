// Installing into Hermes Agent.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::hermes {

Platform platform();

}  // namespace rch::hermes
