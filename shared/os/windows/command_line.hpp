// What Windows takes to start a program: its file, one line of words and a block of variables.
#pragma once

#include <map>
#include <string>

#include "shared/os/command.hpp"
#include "shared/os/file.hpp"

namespace rch::os::detail {

// Empty if there is none. Windows itself would look in the current folder first, where a clone may have put a git.exe.
inline std::string find_program(std::string_view name, std::string_view search_path) {
  const bool is_bare = path::name(name) == name;
  for (const std::string_view listed : is_bare ? split(search_path, ';') : std::vector<std::string_view>{""}) {
    const std::string folder = replace_all(listed, "\"", "");
    for (const std::string_view suffix : {"", ".exe", ".cmd", ".bat"}) {
      const std::string file = path::join(folder, format("{}{}", name, suffix));
      if ((!is_bare || path::is_absolute(folder)) && info(file).value_or(FileInfo()).is_executable()) {
        return path::normal(file);
      }
    }
  }
  return {};
}

// So that the C library of the program reads it back as it is: backslashes count double only before a quote.
// A batch file also splits at a comma or the like, whereas rundll32 wants its comma bare.
inline std::string quoted_word(std::string_view word, bool for_batch) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"*?[]{}'~()") == k_npos &&
      !(for_batch && word.find_first_of(",;=") != k_npos)) {
    return std::string(word);
  }
  std::string out = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    out.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return out.append(backslashes, '\\') += '"';
}

inline Result<std::wstring> command_line(const std::string& program, const Strings& arguments) {
  std::string line = format("\"{}\"", replace_all(program, "/", "\\"));
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (is_batch_file(program) && arguments[i].find_first_of("\"%!^&|<>\r\n") != k_npos) {
      return Error{format("{}: a batch file would take part of '{}' for a command", program, arguments[i])};
    }
    line += " " + quoted_word(arguments[i], is_batch_file(program));
  }
  return wide(line);
}

// Sorted, as Windows wants it. Few programs start without SYSTEMROOT.
inline std::wstring environment_block(Strings pairs) {
  pairs.push_back("SYSTEMROOT=" + variable(L"SYSTEMROOT"));
  std::map<std::string, std::string_view> by_name;
  for (const std::string& pair : pairs) {
    by_name.try_emplace(upper(std::string_view(pair).substr(0, pair.find('=', 1))), pair);
  }
  std::wstring block;
  for (const auto& [name, pair] : by_name) {
    block.append(wide(pair)) += L'\0';
  }
  return block;
}

}  // namespace rch::os::detail
