// The sample task that `verify` plays, as Kimi would tell it.
#pragma once

#include "platforms/setup/script.hpp"

namespace rch::kimi {

Script story_script(const Stage& stage);

}  // namespace rch::kimi
