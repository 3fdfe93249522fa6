// OpenCode's payloads and messages.
#pragma once

#include "shared/host.hpp"

namespace rch::opencode {

const Host& host();

}  // namespace rch::opencode
