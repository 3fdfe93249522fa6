// How a digest names a file that the agent read or edited.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shared/project/workspace.hpp"
#include "shared/session/digest.hpp"

namespace rch {

// Empty for a file that is not worth a mention: a scratch file, one of the host's own, or one that is outside the
// project and was only read. A relative `file` starts from `folder`.
inline std::string shown_path(const Digest& digest, const Workspace& workspace, std::string_view folder,
                              std::string_view file, bool edited) {
  if (file.empty() || file.size() > path::k_longest) {
    return {};
  }
  if (const auto known = path::below(workspace.root, file);
      known && (std::ranges::count(digest.files, *known, &EditedFile::path) > 0 ||
                std::ranges::count(digest.files_read, *known, &ReadFile::path) > 0)) {
    return std::string(*known);
  }
  std::string full = path::normal(path::join(folder, file));
  full = path::below(workspace.root, full) ? full : os::resolve(full);
  const std::optional<std::string_view> inside = path::below(workspace.root, full);
  std::string shown = cut(workspace.clean(inside.value_or(full)), k_limits.path_bytes);
  if (inside) {
    return shown;
  }
  const bool is_scratch =
      starts_with_any(shown, {"/tmp/", "/private/", "/var/", "~/AppData/"}) && !Repository::containing(full);
  return !edited || is_scratch || contains(path::parent(shown), "/.") || shown.starts_with("~/.") ? "" : shown;
}

}  // namespace rch
