// The sample task that `verify` plays, as Codex would tell it.
#pragma once

#include "platforms/setup/script.hpp"

namespace rch::codex {

Script story_script(const Stage& stage);

}  // namespace rch::codex
