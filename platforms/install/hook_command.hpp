// How a host's config names one of our hooks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shared/base/text.hpp"

namespace rch {

// What reads the command. With `none`, the host takes the program's path as it is, and the arguments apart.
enum class Shell : uint8_t { posix, powershell, cmd, none };

// Quoted as that shell needs it.
std::string word_for(Shell shell, std::string text);

// A command line that runs one of our hooks and nothing else.
struct HookCommand {
  std::string program;
  Strings arguments;  // Ours need no quotes in any shell.

  // Free of all that needs a shell, but for the quotes around the program.
  std::string line(Shell shell) const;
  // The program, with a leading ~ or $HOME as a shell would expand it.
  std::string located(const std::string& home) const;

  // Nothing for any other command, a user's own wrapper around a hook included.
  static std::optional<HookCommand> parse(std::string_view command);
};

}  // namespace rch
