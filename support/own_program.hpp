#pragma once

#include <string>

#include "shared/project/programs.hpp"

namespace rch {

// The folder that holds the command's bin/.
std::string install_prefix_of(const std::string& program);

// The path to put in settings: the same however the program was started, and after an upgrade. Throws Failure.
std::string own_program();

}  // namespace rch
