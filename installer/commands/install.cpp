#include "installer/commands/commands.hpp"
#include "installer/setup/health.hpp"
#include "installer/setup/outcome_report.hpp"

namespace rch {
namespace {

// Those named, else those on this machine, else the first.
std::vector<const Platform*> platforms_to_install(const Site& site, const Arguments& arguments) {
  std::vector<const Platform*> platforms = named_platforms(arguments);
  for (const Platform& platform : all_platforms()) {
    if (!arguments.has("--platform") && platform.is_present(site)) {
      platforms.push_back(&platform);
    }
  }
  return platforms.empty() ? std::vector{&all_platforms().front()} : platforms;
}

int run_install(Context& context, const Arguments& arguments) {
  Site site = site_for(context, arguments);
  if (arguments.has("--no-telemetry")) {
    site.choices["--no-telemetry"] = "";
  }
  site.model = arguments.value("--model");
  if (arguments.has("--model") &&
      (site.model.empty() || std::ranges::count(arguments.values("--platform"), "ollama") == 0)) {
    throw UsageError("--model takes a model's name, and needs --platform ollama");
  }
  require_hook_programs(site);
  std::vector<Target> targets;
  for (const Platform* platform : platforms_to_install(site, arguments)) {
    Target& target = targets.emplace_back(target_for(*platform, site));
    if (narrow_to_request(target, arguments)) {
      target.plan.steps.push_back(format("run `{} install --platform {}` in each repository", k_product, platform->id));
    }
  }
  const SetupRequest request{SetupRequest::Action::install, arguments.has("--force"), arguments.has("--dry-run")};
  print_outcomes(change_setup(context, targets, request), request, arguments.json());
  return k_exit_ok;
}

}  // namespace

Command install_command() {
  Command command{
      .name = "install",
      .group = Group::start,
      .summary = "Wire the hooks into your coding agents",
      .details =
          "One install serves every folder. Your settings keep every byte that is not ours, and a second run\n"
          "changes nothing.",
      .examples = {{"install", "Set up every agent found on this machine"},
                   {"install --platform claude --dry-run", "See what would change for Claude Code"}},
      .options = setup_options("The agent (default: those found)", "Also wire the hooks in this repository"),
      .run = run_install};
  command.options.insert(
      command.options.end(),
      {{.name = "--force", .help = "Replace files of ours that you have edited", .excludes = "--dry-run"},
       {.name = "--model",
        .value = "NAME",
        .help = "For ollama: the model to build on (default: as before, or llama3.2)"},
       {.name = "--no-telemetry", .help = "Keep no local log of hook runs (nothing is ever sent)"},
       // The Python tool accepts these two, and they change nothing there either.
       {.name = "--skip-repo-hooks"},
       {.name = "--dedup"}});
  return command;
}

}  // namespace rch
