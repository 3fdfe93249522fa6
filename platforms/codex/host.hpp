// OpenAI Codex.
#pragma once

#include "shared/host.hpp"

namespace rch::codex {

const Host& host();

}  // namespace rch::codex
