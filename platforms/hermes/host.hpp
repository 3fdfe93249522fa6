// Hermes Agent's payloads and messages.
#pragma once

#include "shared/host.hpp"

namespace rch::hermes {

const Host& host();

}  // namespace rch::hermes
