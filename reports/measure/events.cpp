#include "reports/measure/events.hpp"

#include <map>

#include "reports/limits.hpp"
#include "support/sha256.hpp"

namespace rch::measure {
namespace {

// A damaged line may hold any number, and sums must not overflow.
int64_t sane(int64_t number) { return std::clamp<int64_t>(number, 0, INT32_MAX); }

std::optional<int64_t> logged_number(json::Value value) {
  return value.kind() == json::Kind::number ? std::optional(sane(value.integer())) : std::nullopt;
}

std::string logged_name(std::string_view text, std::string_view fallback = "unknown") {
  const std::string name = cut_line(printable(text), k_limits.line_bytes);
  return name.empty() ? std::string(fallback) : name;
}

Event our_event(const LoggedEvent& logged) {
  const bool starts = logged.event == k_started;
  return {.at = within_calendar(logged.at),
          .name = starts && logged.source == "compact"    ? std::string(k_reloaded)
                  : starts && logged.source == "subagent" ? "subagent-start"
                                                          : logged_name(logged.event),
          .host = logged_name(logged.host),
          .source = logged_name(logged.host),
          .session = logged.session_id.empty() ? logged.session : logged.session_id,
          .digest = slug(logged.session, k_limits.title_bytes),
          .branch = logged_name(logged.branch, ""),
          .failed = !logged.error.empty(),
          .recovered = sane(logged.recovered),
          .brief_bytes = sane(logged.brief_bytes),
          .micros = sane(logged.micros)};
}

// Adds what only the order of a session's events shows.
void follow_sessions(Events& events) {
  struct Progress {
    std::string branch;
    std::optional<Seconds> opened;
    bool compacting = false;
  };
  std::map<std::string_view, Progress> sessions;
  for (Event& event : events) {
    Progress& session = sessions[event.session];
    // A prompt's hook does not look at git.
    event.branch = session.branch = event.branch.empty() && event.name == "prompt" ? session.branch : event.branch;
    event.branch = event.branch.empty() ? k_no_branch : event.branch;
    if (session.compacting && event.name == "prompt" && event.brief_bytes > 0) {
      event.name = k_reloaded;  // Some hosts start no session after a compaction.
    }
    if (event.name == k_compacting || event.name == k_reloaded) {
      event.compacts = !std::exchange(session.compacting, event.name == k_compacting) || event.name == k_compacting;
    } else if (event.name == k_started) {
      session.opened = event.at;
    } else if (event.name == k_ended && session.opened && event.micros) {
      event.minutes = (event.at - *std::exchange(session.opened, std::nullopt) + 30) / 60;
    }
  }
}

}  // namespace

std::string project_id(std::string_view root) {
  return sha256(k_windows ? replace_all(root, "/", "\\") : std::string(root)).substr(0, 16);
}

std::string python_logs_folder(const Context& context) {
  const std::string moved = moved_logs_folder(context);
  const std::string cache =
      k_windows ? context.folder("LOCALAPPDATA", "AppData/Local") : context.folder("XDG_CACHE_HOME", ".cache");
  return !moved.empty() || cache.empty() ? moved : format("{}/{}/telemetry", cache, k_product);
}

PythonLog read_python_log(Context& context, const std::string& file) {
  PythonLog log;
  Result<os::Content> content = read_text(file, k_report_limits.python_log);
  const std::string text = context.tolerate(content) ? std::move(content).value().value_or("") : "";
  json::Parser parser;
  size_t damaged = 0;
  for (const std::string_view line : split(text, '\n')) {
    const json::Value row = parser.parse(std::string(line)).value_or({});
    damaged += row.is_object() || trim(line).empty() ? 0 : 1;
    if (const Seconds at = parse_time(row["timestamp"].raw()); at != 0) {
      log.project = logged_name(row["repo_name"].string(), log.project);
      log.baseline = logged_number(row["estimated_baseline_score"]);
      log.events.push_back({.at = at,
                            .name = logged_name(row["event_name"].string()),
                            .host = "claude",  // It had hooks for no other.
                            .source = logged_name(row["source"].string()),
                            .session = row["session_id"].string(),
                            .branch = logged_name(row["branch"].string()),
                            .score = logged_number(row["repo_contract_score"]),
                            .minutes = logged_number(row["duration_minutes"])});
    }
  }
  if (damaged > 0) {
    context.report(format("{}: {} not counted", file, counted(damaged, "damaged line")));
  }
  return log;
}

Events merge_events(const std::vector<LoggedEvent>& ours, Events python) {
  Events events = std::move(python);
  std::ranges::transform(ours, std::back_inserter(events), our_event);
  std::ranges::stable_sort(events, {}, &Event::at);
  follow_sessions(events);
  return events;
}

Events project_events(Context& context, const Workspace& workspace) {
  const std::string name = project_id(workspace.root) + "/events.jsonl";
  const std::string folder = python_logs_folder(context);
  Events python = folder.empty() ? Events() : read_python_log(context, path::join(folder, name)).events;
  // Where it logged when its cache could not be written.
  if (const Result<std::string> spare = workspace.confine(workspace.work_file(".repo-context-hooks/telemetry/" + name));
      spare && spare.value() != os::resolve(path::join(folder, name))) {
    std::ranges::move(read_python_log(context, spare.value()).events, std::back_inserter(python));
  }
  Events events = merge_events(read_logs(project_logs(context, workspace)), std::move(python));
  std::map<std::string, std::string> cleaned;
  for (Event& event : events) {
    for (std::string* const text : {&event.name, &event.host, &event.source, &event.branch}) {
      const auto [known, is_new] = cleaned.try_emplace(*text);
      *text = known->second = is_new ? workspace.clean(*text) : known->second;
    }
  }
  return events;
}

}  // namespace rch::measure
