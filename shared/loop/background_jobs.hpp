// Work that is too slow for a hook. A hook only notices that some is due, and leaves it to the command, which it starts
// detached and does not wait for.
#pragma once

#include <string>

#include "shared/os/identity.hpp"
#include "shared/project/consolidation_state.hpp"
#include "shared/project/issues.hpp"
#include "shared/project/programs.hpp"

namespace rch {

inline void start_job(Context& context, const Workspace& workspace, Words arguments) {
  os::Command command{.arguments = {path::normal(os::own_path() + "/../../.." + command_file())},
                      .environment = {context.environment.begin(), context.environment.end()}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  command.arguments.insert(command.arguments.end(), {"--repo-root", workspace.root});
  context.tolerate(os::start_detached(std::move(command)));
}

// For a project that keeps an engineering memory and lives on GitHub.
inline bool are_issues_due(const Context& context, const Workspace& workspace) {
  return workspace.settings.github_issues && workspace.repository &&
         context.now - os::info(OpenIssues::path(workspace)).value_or(os::FileInfo()).modified() >
             k_limits.issues_rest &&
         os::exists(workspace.file(k_memory_file)) &&
         contains(os::read_or_empty(workspace.repository->common_folder + "/config", k_limits.settings), "github");
}

inline void start_background_jobs(Context& context, const Workspace& workspace) {
  if (os::exists(workspace.state_file("applying"))) {
    start_job(context, workspace, {"proposal", "list"});  // Any of its verbs settles an apply that was killed.
  }
  if (ConsolidationState::count_session(context, workspace).is_due(context.now)) {
    start_job(context, workspace, {"consolidate", "--background"});
  }
  // Touching the file first makes it one try an hour, whatever comes of it.
  if (are_issues_due(context, workspace) && os::append_private(OpenIssues::path(workspace), "\n")) {
    start_job(context, workspace, {"issues", "--refresh"});
  }
}

// For a session's start and end, once its digest is saved.
inline void start_sync(Context& context, const Workspace& workspace) {
  if (!workspace.settings.sync_remote.empty() && workspace.repository) {
    start_job(context, workspace, {"sync", "--background"});
  }
}

}  // namespace rch
