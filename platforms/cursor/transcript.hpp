// Cursor's transcript. It has no tool results, lags behind the hooks and can be turned off, so it only fills in what
// the payloads have not told.
#pragma once

#include "shared/session/host.hpp"

namespace rch::cursor {

// How Cursor spells a path, less its first slash or its drive's colon, as the name of a folder in ~/.cursor/projects.
// Some versions write one dash for a run of them. On Windows case does not count, so these have no capitals there.
inline Strings project_names(std::string_view folder) {
  std::string name = k_windows ? lower(path::from_windows(folder)) : std::string(folder);
  name.erase(path::starts_with_drive(name) ? 1 : 0, 1);
  std::ranges::replace_if(name, [](char c) { return !is_alnum(c); }, '-');
  std::string collapsed = name;
  collapsed.erase(std::ranges::unique(collapsed, [](char a, char b) { return a == '-' && b == '-'; }).begin(),
                  collapsed.end());
  return collapsed == name ? Strings{name} : Strings{name, collapsed};
}

void read_transcript_row(json::Value row, Fold& fold);

}  // namespace rch::cursor
