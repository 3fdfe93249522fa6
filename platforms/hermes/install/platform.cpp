// Installing into Hermes Agent.
#include <functional>

#include "generated/platforms.hpp"
#include "platforms/hermes/install/yaml.hpp"
#include "platforms/install/server.hpp"
#include "shared/base/encoding.hpp"
#include "shared/base/json.hpp"
#include "shared/base/json_writer.hpp"

namespace rch::hermes {
namespace {

// In spite of its name it follows every turn, even one that was cut off, which post_llm_call does not.
constexpr std::string_view k_turn_end = "on_session_end";

// Each entry costs the user an approval, so there is none for on_session_start, whose output Hermes drops.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> k_events{{{"pre_llm_call", "prompt"},
                                                                                 {"post_llm_call", "stop"},
                                                                                 {"on_session_finalize", "session-end"},
                                                                                 {k_turn_end, "stop"}}};

std::string home_folder(const InstallContext& install) {
  return install.folder("HERMES_HOME", k_windows ? "AppData/Local/hermes" : ".hermes");
}
std::string config_file(const InstallContext& install) { return path::join(home_folder(install), "config.yaml"); }

// Consent is the user's to give, so the allowlist is only ever read.
Strings unapproved_events(const InstallContext& install) {
  const std::string config = decode_text(os::read_or_empty(config_file(install), k_limits.document)).text;
  if (contains(lower(format("\n{}", config)), "\nhooks_auto_accept: true")) {
    return {};
  }
  json::Parser parser;
  const std::string file = path::join(home_folder(install), "shell-hooks-allowlist.json");
  const json::Value approvals = parser.parse(os::read_or_empty(file, k_limits.document)).value_or({})["approvals"];
  Strings events;
  for (const auto& [event, hook] : k_events) {
    bool approved = false;
    for (const json::Value approval : approvals) {
      approved = approved || (approval["event"] == event &&
                              approval["command"].string() == install.hook_command(hook, "hermes", Shell::cmd));
    }
    if (!approved) {
      events.emplace_back(event);
    }
  }
  return events;
}

// One block for each event, because the user's lists for them may be apart. Hermes splits a command itself, and
// on Windows it knows no escape inside quotes.
Plan install_plan(const InstallContext& install) {
  const std::string file = config_file(install);
  Strings needed;
  for (const auto& [event, hook] : k_events) {
    if (event != k_turn_end) {
      needed.emplace_back(event);
    }
  }
  Plan plan{.home = home_folder(install)};
  for (const auto& [event, hook] : k_events) {
    const std::string name(event);
    const std::string command = install.hook_command(hook, "hermes", Shell::cmd);
    const bool optional = event == k_turn_end;
    const Strings events = optional ? Strings{name} : needed;
    const MarkedBlock block{.comment = MarkedBlock::Comment::hash,
                            .place = [=](std::string_view text) { return place_hook(text, name, command); },
                            .without_unmarked = [=](std::string_view text) { return without_hook(text, name); },
                            .foreign_line = [=](std::string_view body) { return foreign_line(body, name); },
                            .set_aside = [=](std::string_view text) { return set_empty_values_aside(text, name); },
                            .put_back = put_empty_values_back,
                            .still_needed = std::bind_front(keys_still_needed, file)};
    plan.edits.push_back({.name = name,
                          .path = file,
                          .content = block,
                          .validate = std::bind_front(check_layout, events),
                          .commands = hook_commands,
                          .optional_events = optional ? events : Strings(),
                          .optional = optional});
  }
  if (const Strings waiting = unapproved_events(install); !waiting.empty()) {
    plan.steps.push_back(format("start `hermes` in a terminal and approve the hook for {}; until then it is skipped",
                                join(waiting, ", ")));
  }
  return with_skills(std::move(plan), install, path::join(home_folder(install), "skills"));
}

Findings check_off_switch(const InstallContext& install) {
  if (!install.context.flag("HERMES_SAFE_MODE", false)) {
    return {};
  }
  return {{Finding::Level::warning, "HERMES_SAFE_MODE", "it is set, so Hermes runs no hook", "unset HERMES_SAFE_MODE"}};
}

std::string sample_history(const ScratchFolders& scratch) {
  std::string messages = format(R"({{"role":"user","content":{}}})", json::quoted(k_sample.prompt()));
  const auto add_call = [&](std::string_view tool, const std::string& input, const std::string& result) {
    messages += format(R"(,{{"role":"assistant","tool_calls":[{{"id":"{0}","function":{{"name":"{0}","arguments":{1})"
                       R"(}}}}]}},{{"role":"tool","tool_call_id":"{0}","content":{2}}})",
                       tool, json::quoted(input), json::quoted(result));
  };
  const std::string todos =
      format(R"({{"todos":[{{"id":"1","content":{},"status":"pending"}}]}})", json::quoted(k_sample.plan_item));
  add_call("todo", todos, todos);
  add_call("patch", format(R"({{"path":{}}})", json::quoted(path::join(scratch.repo, k_sample.file))),
           R"({"success":true})");
  add_call("terminal", format(R"({{"command":{}}})", json::quoted(k_sample.command)),
           format(R"({{"output":{},"exit_code":1,"error":null}})", json::quoted(k_sample.output())));
  return messages + format(R"(,{{"role":"assistant","content":{}}})", json::quoted(k_sample.reply()));
}

// One session works, is compacted and exits; a second one starts.
Script sample_script(const ScratchFolders& scratch) {
  const auto hook_event = [&](std::string_view session, const std::string& event, std::string_view history,
                              bool briefs) {
    return HookEvent{.event = event,
                     .payload = format(R"({{"hook_event_name":"{}","session_id":"{}","cwd":{},)"
                                       R"("extra":{{"platform":"cli","conversation_history":[{}]}}}})",
                                       event, session, json::quoted(scratch.repo), history),
                     .briefs = briefs};
  };
  const std::string history = sample_history(scratch);
  const std::string go_on = R"({"role":"user","content":"Continue."})";
  const std::string summary = R"({"role":"assistant","content":"[CONTEXT COMPACTION]\nSome work was under way."},)";
  return {.hook_events = {hook_event("first", "post_llm_call", history, false),
                          hook_event("first", "pre_llm_call", summary + go_on, true),
                          hook_event("first", "on_session_finalize", "", false),
                          hook_event("second", "pre_llm_call", go_on, true)},
          .read_reply = [](const HookEvent& /*hook_event*/, const std::string& output) -> Result<std::string> {
            json::Parser parser;
            const json::Value context = parser.parse(output).value_or({})["context"];
            if (!context.is_string()) {
              return unexpected_reply("Hermes", output);
            }
            return context.string();
          }};
}

std::vector<FileEdit> server_edits(const InstallContext& install) {
  const std::string file = config_file(install);
  const MarkedBlock block{
      .comment = MarkedBlock::Comment::hash,
      .place = [file, program = install.program](std::string_view text) { return place_server(text, program, file); },
      .without_unmarked = without_server,
      .foreign_line = foreign_server_line,
      .set_aside = set_empty_servers_aside,
      .put_back = put_empty_values_back,
      .still_needed = std::bind_front(keys_still_needed, file)};
  return {
      {.name = k_server_edit, .path = file, .content = block, .validate = std::bind_front(check_layout, Strings())}};
}

}  // namespace

Platform platform() {
  return {
      .id = "hermes",
      .display_name = "Hermes Agent",
      .support_tier = "native",
      .install_surfaces = {"hooks", "skill"},
      .summary = "Saves after every turn; restores with the first prompt of a session and the next after compaction",
      .saves = "The conversation, plan, edited files, checks and commits, after every turn",
      .restores = "With the first prompt of a session, and with the next prompt after a compaction",
      .resume = "hermes --resume ",
      .user_step = "Approve the four hooks when Hermes asks",
      .repo_signs = {".hermes", ".hermes.md", "HERMES.md"},
      .is_present = has_folder_or_program(home_folder, "hermes"),
      .plan = install_plan,
      .servers = server_edits,
      .check = check_off_switch,
      .script = sample_script,
  };
}

}  // namespace rch::hermes
