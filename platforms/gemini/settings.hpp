// Gemini CLI's settings.
#pragma once

#include "platforms/commented_json.hpp"

namespace rch::gemini {

inline constexpr std::string_view k_settings_file = ".gemini/settings.json";

// Whether a setting that takes a string or a list of them has this one.
inline bool lists(json::Value setting, std::string_view name) {
  bool found = setting == name;
  for (const json::Value item : setting) {
    found = found || item == name;
  }
  return found;
}

}  // namespace rch::gemini
