// Where our programs lie below the folder that they were installed in.
#pragma once

#include <string>
#include <string_view>

#include "shared/project/context.hpp"

namespace rch {

inline constexpr std::string_view k_hooks_folder = "/libexec/repo-context-hooks";

inline std::string command_file() { return format("/bin/{}{}", k_product, path::k_program_suffix); }

inline std::string hook_file(std::string_view hook) {
  return format("{}/{}{}", k_hooks_folder, hook, path::k_program_suffix);
}

}  // namespace rch
