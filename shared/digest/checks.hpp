// Which tests, builds and linters still fail. A rerun settles a failure however it is spelt.
#pragma once

#include <string>
#include <string_view>

#include "shared/digest/commands.hpp"
#include "shared/digest/digest.hpp"
#include "shared/digest/failures.hpp"
#include "shared/route/workspace.hpp"

namespace rch {

// Whether `later` ran what `earlier` did, so that its outcome is the one that counts.
inline bool reruns(const Check& later, const Check& earlier) {
  return std::ranges::find_first_of(later.families, earlier.families) != later.families.end() &&
         covers(later.scope, earlier.scope, join(earlier.lines, "\n"));
}

inline void bound_checks(std::vector<Check>& checks) {
  while (checks.size() > k_limits.checks) {
    const auto passed = std::ranges::find(checks, false, &Check::failing);
    checks.erase(passed != checks.end() ? passed : checks.begin());
  }
}

struct CheckRun {
  std::string_view script;
  const CommandKind& kind;
  bool failed;  // By its exit code.
  std::string_view output;
  Seconds at;
};

inline void record_check(Digest& digest, const Workspace& workspace, const CheckRun& run) {
  // A wrong flag or a missing runner says nothing about the code.
  constexpr size_t k_usage_message = 2000;
  if (run.output.size() < k_usage_message &&
      contains_any(run.output, {"command not found", "unrecognized arguments", "unrecognized option", "Unknown option",
                                "flag provided but not defined", "No module named pytest", "Missing script",
                                "unexpected argument '-", "file or directory not found"})) {
    return;
  }
  std::string output = printable(run.output);
  const bool failing = !failure_lines(output).empty() || (run.failed && !run.kind.hides_status);
  if (run.failed && !failing) {
    return;  // Something else in the command failed, and the check may not even have run.
  }
  Check check{.command = workspace.clean_line(run.script, k_limits.line_bytes),
              .scope = workspace.clean_line(run.kind.scope, k_limits.line_bytes),
              .failing = failing,
              .step = digest.step,
              .at = run.at};
  for (size_t i = 0; i < std::min(run.kind.checks.size(), k_limits.checks); ++i) {
    check.families.push_back(workspace.clean_line(run.kind.checks[i], k_limits.title_bytes));
  }
  if (failing) {
    // Cleaned as a whole: a line from the middle of a private key does not look like a secret by itself.
    output = workspace.clean(output);
    check.lines = failure_lines(output);
    check.lines = check.lines.empty() ? last_lines(output) : check.lines;
    for (std::string& line : check.lines) {
      line = cut_line(line, k_limits.line_bytes);
    }
  }
  // Subagents' transcripts are read apart from the main one, so a run may arrive after one that followed it.
  if (std::ranges::any_of(
          digest.checks, [&](const Check& known) { return run.at > 0 && known.at > run.at && reruns(known, check); })) {
    return;
  }
  std::erase_if(digest.checks, [&](const Check& known) { return reruns(check, known); });
  digest.checks.push_back(std::move(check));
  bound_checks(digest.checks);
}

}  // namespace rch
