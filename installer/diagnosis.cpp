#include "installer/diagnosis.hpp"

#include <algorithm>
#include <iterator>

#include "installer/changes.hpp"
#include "installer/lasting_copy.hpp"
#include "shared/session/silence.hpp"

namespace rch {
namespace {

// When each hook last ran in this repository, and how that ended.
Findings hook_history(const PlatformHealth& health, const std::vector<LoggedEvent>& events) {
  const InstallContext& install = health.target.install;
  Findings findings;
  Strings silent;
  for (const std::string_view hook : k_hook_names) {
    const auto runs_hook = [&](const std::string& command) {
      return path::program_name(HookCommand::parse(command).value_or(HookCommand()).program) == hook;
    };
    const auto last = std::find_if(events.rbegin(), events.rend(), [&](const LoggedEvent& event) {
      const Platform& platform = health.target.platform;
      return event.event == hook && !event.host.empty() && is_any(event.host, {platform.id, platform.also_runs_as});
    });
    if (last != events.rend()) {
      const std::string fired = "last fired " + age(last->at, install.context.now);
      findings.push_back(last->error.empty() ? Finding{Finding::Level::ok, std::string(hook), fired, ""}
                                             : Finding{Finding::Level::warning, std::string(hook),
                                                       format("{}, and failed: {}", fired, last->error),
                                                       "remove that cause; the next run clears this"});
    } else if (std::ranges::any_of(health.self_test.commands, runs_hook)) {
      silent.emplace_back(hook);
    }
  }
  if (!silent.empty() && !install.choices.contains("--no-telemetry") && log_is_on(install.context)) {
    findings.push_back({Finding::Level::warning, join(silent, ", "), "not fired in this repository yet",
                        format("work here in a new {} session", health.target.platform.display_name)});
  }
  return findings;
}

// Empty if the host cannot be asked.
std::string installed_version(const Context& context, const std::string& program) {
  const Result<os::Finished> told = os::run(
      {.arguments = {program, "--version"}, .environment = {context.environment.begin(), context.environment.end()}},
      context.deadline.half());
  return told && told->status == 0 ? cut_line(printable(trim(told->output)), k_limits.title_bytes) : "";
}

Findings unread_sessions(Context& context, const Workspace& workspace, const Platform& platform) {
  Findings findings;
  for (const std::string& host : {platform.id, platform.also_runs_as}) {
    UnreadSession unread;
    if (host.empty() || record::load(context, UnreadSession::path(workspace, host), unread) != record::Found::whole) {
      continue;
    }
    const std::string version = unread.host_version.empty() ? installed_version(context, host) : unread.host_version;
    findings.push_back(
        {Finding::Level::warning,
         format("{} {}", platform.display_name, version.empty() ? "(version unknown)" : version),
         format("its transcript grew {}, and none of that was understood, so the session is not being saved{}",
                age(unread.at, context.now), unread.transcript.empty() ? "" : format(" ({})", unread.transcript)),
         format("update {}, or report this version: its format may have changed{}", k_product,
                platform.proven_on.empty() ? "" : " since " + platform.proven_on)});
  }
  return findings;
}

// Installing again is safe: it changes only what is ours, and nothing in a file that it cannot parse.
Findings repair(Context& context, const Target& target) {
  Findings findings;
  try {
    lasting_copy::refresh(context);  // It may be gone, or this may be the first host to need it.
    require_hook_programs(target.install);
    const std::vector<Target> targets{target};
    const std::vector<TargetOutcome> outcomes = change_setup(context, targets, {});
    for (const EditOutcome& edit : outcomes.front().edits) {
      if (edit.before != edit.after) {
        findings.push_back({Finding::Level::ok, edit.path, format("fixed ({} {})", edit.name, edit.status), ""});
      }
    }
  } catch (const Failure& failure) {
    context.report(format("could not fix {}: {}", target.platform.id, failure.what()));
  }
  return findings;
}

}  // namespace

std::vector<Diagnosis> diagnose_platforms(const InstallContext& install, const Workspace& workspace,
                                          const DiagnosisRequest& request, const std::vector<LoggedEvent>& events,
                                          Findings& others) {
  Context& context = install.context;
  const std::vector<const Platform*>& named = request.named;
  if (Findings stale = lasting_copy::check(context); !request.fix) {
    std::ranges::move(stale, std::back_inserter(others));
  } else if (!stale.empty()) {
    lasting_copy::refresh(context);
  }
  std::vector<Diagnosis> diagnoses;
  for (const Platform& platform : all_platforms()) {
    const bool is_named = std::ranges::find(named, &platform) != named.end();
    if (!is_named && !named.empty()) {
      continue;
    }
    const PlatformHealth before = inspect(platform, install, InstallReceipt::load(context));
    const bool wanted = is_named || before.installed;
    // Its hooks may run without an install, through a plugin or another host's settings.
    Findings unread = unread_sessions(context, workspace, platform);
    if (!wanted) {
      std::ranges::move(std::exchange(unread, {}), std::back_inserter(others));
      std::ranges::move(leftover_findings(before.target), std::back_inserter(others));
    }
    if (!wanted && !request.all_platforms) {
      continue;
    }
    const bool fixes = wanted && before.repairable && request.fix;
    Findings findings = fixes ? repair(context, before.target) : Findings();
    PlatformHealth health = fixes ? inspect(platform, install, InstallReceipt::load(context)) : before;
    try_out(health);
    std::ranges::copy(health.findings, std::back_inserter(findings));
    std::ranges::copy(hook_history(health, events), std::back_inserter(findings));
    std::ranges::move(unread, std::back_inserter(findings));
    diagnoses.push_back({platform.id, platform.support_tier, health.installed, std::move(findings)});
  }
  return diagnoses;
}

}  // namespace rch
