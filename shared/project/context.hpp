// What one run knows of the world around it: the clock, the environment and how long it may take.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "shared/base/limits.hpp"
#include "shared/base/time.hpp"
#include "shared/os/process.hpp"
#include "shared/os/self.hpp"
#include "shared/os/system.hpp"
#include "shared/secrets/redact.hpp"

namespace rch {

inline constexpr std::string_view k_product = "repo-context-hooks";
inline constexpr std::string_view k_from_newer_release = "written by a newer release, so it is left alone";

struct Context {
  std::vector<std::string_view> environment;  // "NAME=value"; the text outlives the context.
  Seconds now = 0;
  Deadline deadline{k_limits.command_budget};
  // Failures that did not stop the run. A hook logs them for `doctor`; a command prints them.
  Strings problems;
  std::chrono::microseconds (*clock)() = os::wall_clock;  // `now` is its reading at the start.

  static Context of_process(std::chrono::milliseconds budget) {
    return Context{os::environment()}.for_new_call(budget);
  }

  // For a process that serves many calls.
  Context for_new_call(std::chrono::milliseconds budget) const {
    return {environment, read_clock(), Deadline(budget), {}, clock};
  }
  Seconds read_clock() const { return std::chrono::duration_cast<std::chrono::seconds>(clock()).count(); }

  // Empty if unset. On Windows a name's case does not count.
  std::string_view env(std::string_view name) const {
    const std::string in_capitals = k_windows ? upper(name) : "";
    for (std::string_view pair : environment) {
      if (consume(pair, k_windows ? in_capitals : name) && consume(pair, "=")) {
        return pair;
      }
    }
    return {};
  }

  // `fallback` if the variable is unset.
  bool flag(std::string_view name, bool fallback) const {
    return env(name).empty() ? fallback : is_any(lower(env(name)), {"1", "true", "yes", "on"});
  }
  bool hooks_are_off() const { return flag("REPO_CONTEXT_HOOKS_DISABLE", false); }

  // Hosts on Windows go by USERPROFILE, even where Git Bash has set another HOME.
  std::string_view home_variable() const { return k_windows && !env("USERPROFILE").empty() ? "USERPROFILE" : "HOME"; }
  // Empty if that is not an absolute path.
  std::string home() const { return path::is_absolute(env(home_variable())) ? path::normal(env(home_variable())) : ""; }

  // The folder that `variable` names, else `below_home`. Empty if neither can be told.
  std::string folder(std::string_view variable, std::string_view below_home) const {
    if (path::is_absolute(env(variable))) {
      return path::normal(env(variable));
    }
    return home().empty() ? "" : path::join(home(), below_home);
  }
  std::string temporary_folder() const {
    const std::string named(env("TMPDIR"));
    return path::is_absolute(named) && os::is_folder(named) ? named : os::default_temporary_folder();
  }
  std::string user_config() const { return ours_in(folder("XDG_CONFIG_HOME", ".config")); }
  // What the user wants every project's agents to know.
  std::string user_profile() const { return user_config().empty() ? "" : user_config() + "/profile.md"; }
  std::string user_state() const { return ours_in(folder("XDG_STATE_HOME", ".local/state")); }

  // Records a failure, and says whether there was none.
  template <typename T>
  bool tolerate(const Result<T>& result) {
    if (!result) {
      report(result.error().message);
    }
    return static_cast<bool>(result);
  }
  void report(std::string_view failure) {
    std::string problem = redact(failure);
    // Only the latest are compared: thousands of broken files must not take square time.
    constexpr size_t k_compared = 1024;
    const auto latest = problems.end() - static_cast<ptrdiff_t>(std::min(problems.size(), k_compared));
    if (std::find(latest, problems.end(), problem) == problems.end()) {
      problems.push_back(std::move(problem));
    }
  }

 private:
  static std::string ours_in(const std::string& base) { return base.empty() ? "" : path::join(base, k_product); }
};

}  // namespace rch
