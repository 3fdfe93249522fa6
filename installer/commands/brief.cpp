#include "installer/caller.hpp"
#include "installer/commands/commands.hpp"

namespace rch {
namespace {

int run_brief(Context& context, const Arguments& arguments) {
  const Caller caller = Caller::find(context, arguments.folder());
  const Workspace& workspace = caller.workspace;
  const Host* const host = find_host(arguments.value("--platform", "claude"));
  if (host == nullptr) {
    throw UsageError(
        format("--platform: {} is not a host with hooks; `platforms` lists them", arguments.value("--platform")));
  }
  const Audience audience{std::min(workspace.settings.brief_bytes, host->traits.brief_bytes),
                          host->loads_rules(workspace), caller.process()};
  const std::string text = Briefing(context, workspace, caller.head, find_host, audience).for_new_session({});
  if (arguments.json()) {
    json::Writer report(true);
    print_json(report.open('{').field("brief", text).field("bytes", text.size()).field("ok", true).close());
  } else if (text.empty()) {
    os::print_error("Nothing is saved for this folder yet, so the next agent would get no brief.\n");
  } else {
    os::print(text + "\n");
  }
  return k_exit_ok;
}

}  // namespace

Command brief_command() {
  return {.name = "brief",
          .group = Group::start,
          .summary = "Print what the next agent would be told",
          .examples = {{"brief", "See what a new session here would start from"}},
          .options = {{.name = "--platform", .value = "ID", .help = "As this host would get it (default: claude)"},
                      repo_root_option(),
                      json_option()},
          .run = run_brief};
}

}  // namespace rch
