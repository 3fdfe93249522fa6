#include "platforms/cursor/install/platform.hpp"
#include "platforms/cursor/transcript.hpp"

namespace rch::cursor {
namespace {

// No transcript names its folder, and a project's name has lost its slashes, so the disk must tell where they were.
// Empty if no folder below `above` has that name.
std::string folder_named(const std::string& above, std::string_view project) {
  for (const std::string& name : os::list(above)) {
    const std::string folder = path::join(above, name);
    for (const std::string& spelt : project_names(folder)) {
      const bool is_above = project.starts_with(spelt.ends_with('-') ? spelt : spelt + "-");
      if (std::string found = project == spelt ? folder
                              : is_above       ? folder_named(folder, project)
                                               : "";
          os::is_folder(found)) {
        return found;
      }
    }
  }
  return {};
}

}  // namespace

// PROJECT/agent-transcripts/ID/ID.jsonl, or ID.jsonl without a folder. What lies deeper is a subagent's.
std::vector<PastSession> history(Context& context) {
  const std::string projects = format("{}/.cursor/projects", context.home());
  std::vector<PastSession> sessions;
  for (const std::string& project : context.home().empty() ? Strings() : os::list(projects)) {
    for (const std::string& file : files_below(format("{}/{}/agent-transcripts", projects, project), ".jsonl", 1)) {
      sessions.push_back(undated_transcript(file, [project] {
        return k_windows ? folder_named(upper(project.substr(0, 1)) + ":/", lower(project))
                         : folder_named("/", project);
      }));
    }
  }
  return sessions;
}

}  // namespace rch::cursor
