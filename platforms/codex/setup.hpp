// OpenAI Codex, for install, doctor and verify.
#pragma once

#include "platforms/setup/platform.hpp"

namespace rch::codex {

Platform platform();

}  // namespace rch::codex
