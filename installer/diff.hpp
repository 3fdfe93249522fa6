// Showing a change to a file before it is made.
#pragma once

#include <string>

#include "shared/os/file.hpp"

namespace rch {

// The lines of a unified diff, for people to read: secrets are masked, so it is no patch. None if nothing changes.
Strings unified_diff(const std::string& name, const os::Content& before, const os::Content& after);

}  // namespace rch
