#include "recall/status.hpp"

#include <set>

#include "memory/notes/lessons.hpp"
#include "memory/proposal/proposal.hpp"
#include "platforms/install/platform.hpp"
#include "shared/project/event_log.hpp"

namespace rch {
namespace {

// Hosts look for a session by the folder that it was launched in.
std::string resume_command(const Digest& digest) {
  const auto platform = std::ranges::find(all_platforms(), digest.host, &Platform::id);
  const std::string folder = path::normal(path::join(digest.root, digest.launched_in));
  // Cleaning may have changed the id, and one with a leading dash would be taken for an option.
  const bool has_id = session_key(digest.session_id) == digest.key && !digest.session_id.starts_with('-');
  const bool is_kept = digest.transcript.path.empty() || os::exists(digest.transcript.path);
  if (platform == all_platforms().end() || platform->resume.empty() || !has_id || !is_kept || !os::is_folder(folder)) {
    return {};
  }
  // The PowerShell that comes with Windows has no &&.
  const Shell shell = k_windows ? Shell::powershell : Shell::posix;
  const std::string move = format("cd {}{} ", word_for(shell, folder), k_windows ? ";" : " &&");
  return (folder == os::current_folder() ? "" : move) + platform->resume + word_for(shell, digest.session_id);
}

OpenTask open_task(Context& context, const Workspace& workspace, const WorkSummary& summary) {
  const std::optional<Digest> digest = load_digest(context, workspace, summary.session);
  return {summary, digest ? digest->session_id : "", digest && !summary.live ? resume_command(*digest) : ""};
}

Strings known_roots(Context& context, const Workspace& here) {
  Strings roots;
  for (JournaledSession& session : find_sessions(context, here, {.all_projects = true})) {
    roots.push_back(std::move(session.root));
  }
  const std::string logs = log_index_folder(context);
  for (const std::string& name : logs.empty() ? Strings() : os::list(logs)) {
    const std::string owner = os::read_or_empty(format("{}/{}/{}", logs, name, k_log_owner_file), k_limits.settings);
    if (const auto paths = split(owner, '\0'); paths.size() >= 2) {
      roots.emplace_back(paths[1]);
    }
  }
  return roots;
}

}  // namespace

ProjectStatus project_status(Context& context, const std::string& folder) {
  const memory::SavedWork work(context, folder);
  const Workspace& workspace = work.caller.workspace;
  ProjectStatus status{.root = workspace.root};
  std::set<std::string> keys;
  for (const JournaledSession& session : find_sessions(context, workspace, {})) {
    keys.insert(session.key);
    status.last_saved = std::max(status.last_saved, session.updated);
  }
  for (const WorkSummary& summary : work.sessions) {
    if (summary.state != WorkSummary::State::empty) {
      keys.insert(summary.session);
      status.last_saved = std::max(status.last_saved, summary.saved);
    }
  }
  status.sessions = keys.size();
  for (const std::string_view state : {"live", "unfinished"}) {
    for (const WorkSummary& summary : work.tasks) {
      if (memory::state_word(summary) == state) {
        status.tasks.push_back(open_task(context, workspace, summary));
      }
    }
  }
  const memory::LessonBook book(context, workspace);
  status.lessons = static_cast<size_t>(std::ranges::count_if(book.all(), &memory::Lesson::awaits_review));
  status.proposals = list_proposals(context, workspace).size();
  if (const std::optional<team::Member> member = team::member_at(context, workspace, folder)) {
    status.mail = team::unread_messages(context, *member).size();
  }
  return status;
}

std::vector<ProjectStatus> status_of_all(Context& context, const std::string& folder) {
  const Workspace here = Caller::find(context, folder).workspace;
  std::vector<ProjectStatus> all{project_status(context, folder)};
  std::set<std::string> roots{here.root};
  std::set<std::string> states{here.state};  // Worktrees share one.
  for (const std::string& root : known_roots(context, here)) {
    if (roots.insert(root).second && os::is_folder(root) &&
        states.insert(Workspace::find(context, root).state).second) {
      context.deadline = Deadline(k_limits.command_budget);
      all.push_back(project_status(context, root));
    }
  }
  std::erase_if(all, [](const ProjectStatus& status) { return status.sessions == 0 && !status.has_news(); });
  std::ranges::stable_sort(all, std::greater(), &ProjectStatus::last_saved);
  return all;
}

}  // namespace rch
