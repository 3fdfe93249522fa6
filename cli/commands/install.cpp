#include "cli/commands/commands.hpp"
#include "cli/history_report.hpp"
#include "cli/outcome_report.hpp"
#include "cli/platform_options.hpp"
#include "installer/health.hpp"
#include "installer/lasting_copy.hpp"

namespace rch {
namespace {

// An agent keeps its last choice, and a new one follows those that keep no log.
bool keeps_no_log(const Platform& platform, const InstallReceipt& receipt, const Arguments& arguments) {
  const auto chose_none = [&](const auto& each) {
    return each.second.contains("--no-telemetry") &&
           (each.first == platform.id || !receipt.choices.contains(platform.id));
  };
  return arguments.has("--no-telemetry") ||
         (!arguments.has("--telemetry") && std::ranges::any_of(receipt.choices, chose_none));
}

// Edits that belong in a repository, but not in this folder, become a step.
Target target_to_install(const Platform& platform, InstallContext install, const InstallReceipt& receipt,
                         const Arguments& arguments) {
  if (keeps_no_log(platform, receipt, arguments)) {
    install.choices["--no-telemetry"] = "";
  }
  const bool had_server = has_server(platform, install, receipt);
  if (arguments.has("--mcp") || (had_server && !arguments.has("--no-mcp"))) {
    install.choices["--mcp"] = "";
  }
  Target target = target_for(platform, install);
  if (had_server && arguments.has("--no-mcp") && platform.servers) {
    std::ranges::move(platform.servers(install), std::back_inserter(target.plan.unwanted));
  }
  keep_out_of_attached(target);
  if (narrow_to_request(target, arguments) || keep_out_of_home(target)) {
    if (target.plan.edits.empty()) {
      target.plan.steps.clear();
    }
    target.plan.steps.push_back(
        repository_advice(target, arguments.has("--also-repo-hooks") ? Scope::repo_on_request : Scope::repo));
  }
  if (arguments.has("--mcp") && arguments.has("--platform") && !platform.servers) {
    target.plan.steps.push_back(
        format("{} starts no MCP server from this machine's settings, so none was registered", platform.display_name));
  }
  return target;
}

Report copy_and_wire(const InstallContext& install, std::vector<Target> targets, SetupRequest request) {
  Context& context = install.context;
  const bool copied = !request.dry_run && lasting_copy::refresh(context);
  try {
    if (!request.dry_run || !lasting_copy::is_needed()) {
      require_hook_programs(install);
    }
    Report report = change_and_report(context, std::move(targets), request);
    const std::string folder = printable(lasting_copy::folder(context));
    report.text += copied ? format("Copied the programs to {}, where npm will not move or clear them.\n", folder) : "";
    if (copied && context.env("npm_command") == "exec") {
      report.text += format("Left to you: to run {} without npx, put {}/bin on your PATH\n", k_product, folder);
    }
    return report;
  } catch (const Failure&) {
    if (copied) {
      lasting_copy::remove_if_unused(install);
    }
    throw;
  }
}

Report run_install(Context& context, const Arguments& arguments) {
  InstallContext install = install_context(context, arguments.folder());
  install.model = arguments.value("--model");
  if (arguments.has("--model") &&
      (install.model.empty() || std::ranges::count(arguments.values("--platform"), "ollama") == 0)) {
    throw UsageError("--model takes a model's name, and needs --platform ollama");
  }
  const InstallReceipt receipt = InstallReceipt::load(context);
  const bool skips_history =
      arguments.has("--no-history") ||
      std::ranges::any_of(receipt.choices, [](const auto& each) { return each.second.contains("--no-history"); });
  if (skips_history) {
    install.choices["--no-history"] = "";
  }
  std::vector<Target> targets;
  const auto is_here = [&](const Platform& platform) {
    return platform.is_present(install) || os::is_folder(install.in_home("." + platform.id));
  };
  for (const Platform* platform : chosen_platforms(arguments, is_here)) {
    targets.push_back(target_to_install(*platform, install, receipt, arguments));
  }
  if ((arguments.has("--platform") || arguments.has("--also-repo-hooks")) &&
      std::ranges::all_of(targets, [](const Target& target) { return target.plan.edits.empty(); })) {
    if (!install.attached.empty()) {
      throw Failure(
          format("{}: the attached folder is gone; run `{} attach` or `detach`", install.attached, k_product));
    }
    throw Failure(format("{}: the home folder is not a project; {}", install.repo, repository_advice(targets.front())));
  }
  const SetupRequest request{SetupRequest::Action::install, arguments.has("--force"), arguments.has("--dry-run")};
  Report report = copy_and_wire(install, std::move(targets), request);
  const size_t past = request.dry_run || skips_history
                          ? 0
                          : start_history_import(context, Workspace::find(context, arguments.folder()));
  if (past > 0) {
    report.text += format(
        "Reading {} of past sessions in the background, for `search` and the first brief. They stay on this machine; "
        "--no-history skips this.\n",
        counted(past, "transcript"));
  }
  report.make_json = [outcomes = report.make_json, past]() -> json::Writer {
    return outcomes().field("history_transcripts", past).sort();
  };
  return report;
}

}  // namespace

Command install_command() {
  Command command{
      .name = "install",
      .group = Group::start,
      .summary = "Wire the hooks into your coding agents",
      .details =
          "One install serves every folder. Your settings keep every byte that is not ours, and a second run\n"
          "changes nothing. The Python tool's hooks and skills are replaced, in this repository too.",
      .examples = {{"install", "Set up every agent found on this machine"},
                   {"install --mcp", "The same, and give them the MCP tools"},
                   {"install --platform claude --dry-run", "See what would change for Claude Code"}},
      .options = setup_options("The agent (default: those found)", "Also wire the hooks in this repository"),
      .run = run_install};
  command.options.insert(
      command.options.end(),
      {{.name = "--force", .help = "Replace files of ours that you have edited", .excludes = "--dry-run"},
       {.name = "--mcp", .help = "Also register the MCP server; later installs keep it"},
       {.name = "--no-mcp", .help = "Take the MCP server out again", .excludes = "--mcp"},
       {.name = "--model",
        .value = "NAME",
        .help = "For ollama: the model to build on (default: as before, or llama3.2)"},
       {.name = "--no-history", .help = "Do not read past sessions, now or at a later install"},
       {.name = "--no-telemetry", .help = "Keep no local log of hook runs from now on (nothing is ever sent)"},
       {.name = "--telemetry", .help = "Keep that log again", .excludes = "--no-telemetry"},
       // The Python tool accepts these two, and they change nothing there either.
       {.name = "--skip-repo-hooks"},
       {.name = "--dedup"}});
  return command;
}

}  // namespace rch
