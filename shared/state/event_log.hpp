// A bounded log of hook runs, one JSON line each, for `doctor`. It holds no prompt and never leaves the machine.
#pragma once

#include <string>
#include <vector>

#include "shared/state/record.hpp"

namespace rch {

struct LoggedEvent {
  Seconds at = 0;
  std::string event;  // The hook's name.
  std::string host;
  std::string session;
  std::string source;  // Why a session started.
  std::string branch;
  int64_t micros = 0;
  int64_t brief_bytes = 0;
  int64_t recovered = 0;  // Sessions that had died with unread work.
  std::string error;

  static void members(auto& self, auto&& visit) {
    visit("at", self.at);
    visit("event", self.event);
    visit("host", self.host);
    visit("session", self.session);
    visit("source", self.source);
    visit("branch", self.branch);
    visit("micros", self.micros);
    visit("brief_bytes", self.brief_bytes);
    visit("recovered", self.recovered);
    visit("error", self.error);
  }
};

inline std::string event_log_path(const Workspace& workspace) { return workspace.state_file("events.jsonl"); }

// For runs that found no workspace, or could not write to its state.
inline std::string fallback_log_path(const Context& context) {
  return context.user_state().empty() ? "" : context.user_state() + "/events.jsonl";
}

// A full log becomes FILE.1, replacing the one before.
inline bool append_event(const std::string& file, const LoggedEvent& event) {
  // The line break comes first, so that a line torn by a full disk does not take the next one with it.
  const Result<uint64_t> size = os::append_private(file, "\n" + record::serialize(event));
  if (size && size.value() > k_limits.event_log) {
    std::ignore = os::rename(file, file + ".1");
  }
  return static_cast<bool>(size);
}

// Oldest first.
inline std::vector<LoggedEvent> read_events(const Context& context, const Workspace& workspace) {
  std::vector<LoggedEvent> events;
  json::Parser parser;
  for (const std::string& log : {fallback_log_path(context), event_log_path(workspace)}) {
    for (const std::string& file : {log + ".1", log}) {
      const std::string text = log.empty() ? "" : os::read_or_empty(file, k_limits.state_file);
      for (const std::string_view line : split(text, '\n')) {
        const json::Value row = parser.parse(std::string(line)).value_or({});
        if (row["version"].integer() == record::k_version) {
          record::read(row, events.emplace_back());
        }
      }
    }
  }
  std::ranges::stable_sort(events, {}, &LoggedEvent::at);
  return events;
}

}  // namespace rch
