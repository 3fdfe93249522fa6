// Paths as text. Nothing here touches the disk. On Windows too their parts are joined by slashes, as in C:/Users/me.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shared/base/text.hpp"

namespace rch {

inline constexpr bool k_windows = RCH_WINDOWS != 0;

}  // namespace rch

namespace rch::path {

inline constexpr size_t k_longest = 4096;
inline constexpr char k_list_separator = k_windows ? ';' : ':';
inline constexpr std::string_view k_program_suffix = k_windows ? ".exe" : "";

inline bool starts_with_drive(std::string_view path) { return path.size() >= 2 && is_alpha(path[0]) && path[1] == ':'; }

// One spelling for C:\Users, c:/Users, \\?\C:\Users, Git Bash's /c/Users and an editor's /c:/Users.
inline std::string from_windows(std::string_view path) {
  std::string out = replace_all(path, "\\", "/");
  if (out.starts_with("//?/")) {
    out = out.starts_with("//?/UNC/") ? "//" + out.substr(8) : out.substr(4);
  } else if (out.starts_with('/') && starts_with_drive(out.substr(1))) {
    out.erase(0, 1);
  } else if (out.size() > 1 && out[0] == '/' && is_alpha(out[1]) && (out.size() == 2 || out[2] == '/')) {
    out = format("{}:{}", out[1], out.size() == 2 ? "/" : out.substr(2));
  }
  return starts_with_drive(out) ? upper(out.substr(0, 1)) + out.substr(1) : out;
}

// The other ways in which programs on Windows write a normal path.
inline Strings windows_spellings(std::string_view path) {
  Strings all{replace_all(path, "/", "\\"), replace_all(path, "/", "\\\\")};
  if (starts_with_drive(path)) {
    const std::string drive = lower(path.substr(0, 1));
    all.insert(all.end(), {drive + all[0].substr(1), drive + all[1].substr(1), format("{}{}", drive, path.substr(1)),
                           format("/{}{}", drive, path.substr(2))});
  }
  return all;
}

// A path that a host, a person or the system gave, in our spelling.
inline std::string given(std::string_view path) { return k_windows ? from_windows(path) : std::string(path); }

// The length of the "/", "C:/" or "//server/share" that it starts with; 0 for a relative path.
inline size_t root_size(std::string_view path) {
  if (k_windows && starts_with_drive(path)) {
    return starts_with_any(path.substr(2), {"/", "\\"}) ? 3 : 0;
  }
  if (k_windows && path.starts_with("//") && path.find('/', 2) != k_npos) {
    return std::min(path.find('/', path.find('/', 2) + 1), path.size());
  }
  return path.starts_with('/') || (k_windows && path.starts_with('\\')) ? 1 : 0;
}

inline bool is_absolute(std::string_view path) { return root_size(path) > 0; }

// `child` alone if it is absolute.
inline std::string join(std::string_view base, std::string_view child) {
  if (is_absolute(child) || base.empty()) {
    return std::string(child);
  }
  std::string out;
  out.reserve(base.size() + child.size() + 1);
  return out.append(base).append(base.ends_with('/') || child.empty() ? "" : "/").append(child);
}

inline size_t last_separator(std::string_view path) { return k_windows ? path.find_last_of("/\\") : path.rfind('/'); }

// The root for a top-level name, and empty for the root and for a bare name.
inline std::string_view parent(std::string_view path) {
  const size_t slash = last_separator(path);
  const size_t root = root_size(path);
  return slash == k_npos || path.size() == root ? std::string_view() : path.substr(0, std::max(slash, root));
}

inline std::string_view name(std::string_view path) { return path.substr(last_separator(path) + 1); }

// Its name, as one would type it to run it.
inline std::string_view program_name(std::string_view path) {
  return name(path.substr(0, path.size() - (path.ends_with(k_program_suffix) ? k_program_suffix.size() : 0)));
}

// In our spelling, and without ".", ".." and doubled or trailing slashes.
inline std::string normal(std::string_view path) {
  const std::string spelt = given(path);
  const size_t root = root_size(spelt);
  std::vector<std::string_view> parts;
  for (const std::string_view part : split(std::string_view(spelt).substr(root), '/')) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != "." && !(part == ".." && root > 0)) {
      parts.push_back(part);
    }
  }
  std::string out = spelt.substr(0, root);
  if (k_windows && root == 0 && !parts.empty() && starts_with_drive(parts[0]) && !starts_with_drive(spelt)) {
    out = ".";  // Or ./c:/a would become absolute.
  }
  for (const std::string_view part : parts) {
    out.append(out.empty() || out.ends_with('/') ? "" : "/").append(part);
  }
  return out;
}

// What follows `folder` in `path`, if `path` is that folder or lies below it. Both are normal.
inline std::optional<std::string_view> below(std::string_view folder, std::string_view path) {
  if (folder.empty() || !consume(path, folder) || !(path.empty() || folder.ends_with('/') || consume(path, "/"))) {
    return std::nullopt;
  }
  return path;
}

// One word for a POSIX shell; quoted only if it needs to be.
inline std::string shell_word(std::string_view text) {
  const auto plain = [](char c) { return is_alnum(c) || contains("/._-+=:,@", std::string_view(&c, 1)); };
  if (!text.empty() && std::ranges::all_of(text, plain)) {
    return std::string(text);
  }
  return format("'{}'", replace_all(text, "'", "'\\''"));
}

}  // namespace rch::path
