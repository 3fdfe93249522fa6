// The text of --help and --version.
#pragma once

#include <string>
#include <vector>

#include "installer/command.hpp"

namespace rch {

std::string program_help(const std::vector<Command>& commands);

// `invocation` is the words that lead to the command: "repo-context-hooks handoff show".
std::string command_help(const Command& command, const std::string& invocation);

std::string version_text();

}  // namespace rch
