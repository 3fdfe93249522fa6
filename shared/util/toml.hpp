// Reading TOML. Strings are written with json::quoted, whose output is valid TOML.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

#include "shared/util/result.hpp"
#include "shared/util/text.hpp"

namespace rch {

// The error reads "NAME:LINE: cause". `first_line` is the line of NAME on which `text` starts.
inline Result<toml::table> parse_toml(std::string_view text, std::string_view name, size_t first_line = 1) {
  toml::parse_result parsed = toml::parse(text);
  if (!parsed) {
    return Error{
        format("{}:{}: {}", name, parsed.error().source().begin.line + first_line - 1, parsed.error().description())};
  }
  return std::move(parsed).table();
}

// Empty if the key is absent or holds something else.
inline std::string toml_string(const toml::table& table, std::string_view key) {
  const auto* value = table.get_as<std::string>(key);
  return value != nullptr ? value->get() : std::string();
}

inline Strings toml_strings(const toml::table& table, std::string_view key) {
  Strings out;
  if (const toml::array* array = table.get_as<toml::array>(key)) {
    for (const toml::node& element : *array) {
      if (const auto* value = element.as_string()) {
        out.push_back(value->get());
      }
    }
  }
  return out;
}

}  // namespace rch
