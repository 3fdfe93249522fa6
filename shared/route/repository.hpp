// A git repository, read from its files: a hundred times faster than asking git.
#pragma once

#include <optional>
#include <string>

#include "shared/limits.hpp"
#include "shared/os/file.hpp"

namespace rch {

struct Head {
  std::string branch;  // Empty when detached, or outside git.
  std::string commit;  // Empty before the first commit.
};

inline bool is_commit_id(std::string_view text) {
  return text.size() >= 7 && text.size() <= 64 && text.find_first_not_of("0123456789abcdef") == k_npos;
}

struct Repository {
  std::string root;
  std::string git_folder;     // This worktree's.
  std::string common_folder;  // The clone's, shared by its worktrees.

  // The work tree that holds `folder`, which is resolved.
  static std::optional<Repository> containing(std::string_view folder) {
    for (; !folder.empty(); folder = path::parent(folder)) {
      std::string git = path::join(folder, ".git");
      const auto found = os::info(git);
      if (!found) {
        continue;
      }
      std::string common = git;
      if (found->is_file()) {
        git = os::resolve(path::join(folder, between(first_line(git), "gitdir: ", "\n")));
        common = os::resolve(path::join(git, first_line(git + "/commondir")));
      }
      if (os::exists(git + "/HEAD") && os::exists(common + "/objects")) {
        return Repository{std::string(folder), std::move(git), std::move(common)};
      }
    }
    return std::nullopt;
  }

  // Nothing in a reftable repository, whose references only git can read, or if HEAD is unreadable.
  std::optional<Head> head() const {
    const std::string line = first_line(git_folder + "/HEAD");
    std::string_view branch = line;
    if (!consume(branch, "ref: refs/heads/")) {
      return is_commit_id(line) ? std::optional(Head{"", line}) : std::nullopt;
    }
    if (branch == ".invalid") {
      return std::nullopt;
    }
    return Head{std::string(branch), commit_of(format("refs/heads/{}", branch))};
  }

  // Empty if there is no such reference.
  std::string commit_of(std::string_view reference) const {
    std::string commit = contains(reference, "..") ? "" : first_line(path::join(common_folder, reference));
    if (commit.empty()) {
      const std::string packed = os::read_or_empty(common_folder + "/packed-refs", k_limits.payload);
      if (const size_t end = packed.find(format(" {}\n", reference)); end != k_npos) {
        const size_t start = packed.rfind('\n', end) + 1;
        commit = packed.substr(start, end - start);
      }
    }
    return is_commit_id(commit) ? commit : "";
  }

  // When something was last stashed; 0 if the stash is empty, or in a reftable.
  Seconds stashed_at() const {
    return os::info(common_folder + "/logs/refs/stash").value_or(os::FileInfo()).modified();
  }

  // The branch that origin/HEAD names, or empty.
  std::string remote_default_branch() const {
    return std::string(between(first_line(common_folder + "/refs/remotes/origin/HEAD"), "refs/remotes/origin/", "\n"));
  }

 private:
  static std::string first_line(const std::string& file) {
    const std::string text = os::read_or_empty(file, PATH_MAX);
    return std::string(trim(std::string_view(text).substr(0, text.find('\n'))));
  }
};

}  // namespace rch
