// Kimi Code, for install, doctor and verify.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::kimi {

Platform platform();

}  // namespace rch::kimi
