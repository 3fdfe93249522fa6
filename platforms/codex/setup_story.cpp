#include "platforms/codex/setup_story.hpp"

#include "shared/util/json.hpp"
#include "shared/util/json_writer.hpp"
#include "shared/util/path.hpp"

namespace rch::codex {
namespace {

std::string item_row(std::string_view type, const std::string& fields) {
  return format(R"({{"type":"event_msg","payload":{{"type":"item_completed","item":{{"type":"{}",{}}}}}}})"
                "\n",
                type, fields);
}

std::string message_row(std::string_view type, const std::string& text) {
  return item_row(type, format(R"("content":[{{"type":"text","text":{}}}])", json::quoted(text)));
}

std::string work_rows(const Stage& stage) {
  return item_row("FileChange", format(R"("status":"completed","changes":{{{}:{{"type":"update"}}}})",
                                       json::quoted(path::join(stage.repo, k_story.file)))) +
         item_row("CommandExecution",
                  format(R"("command":["/bin/bash","-lc",{}],"status":"failed","exit_code":1,"aggregated_output":{})",
                         json::quoted(k_story.command), json::quoted(k_story.output()))) +
         message_row("AgentMessage", k_story.reply());
}

// Codex fails a hook over one unknown field, and over any text from an event that takes no context.
Result<std::string> context_in_reply(const Cue& cue, const std::string& output) {
  json::Parser parser;
  const json::Value reply = parser.parse(output).value_or({});
  const json::Value specific = reply["hookSpecificOutput"];
  bool expected = specific["hookEventName"] == cue.event && !is_any(cue.event, {"Stop", "PreCompact", "SessionEnd"});
  for (const json::Value object : {reply, specific}) {
    for (const json::Value member : object) {
      expected = expected && is_any(member.key(), {"hookSpecificOutput", "hookEventName", "additionalContext"});
    }
  }
  if (!expected) {
    return Error{format("Codex does not expect this reply: {}", cut_line(output, k_limits.line_bytes))};
  }
  return specific["additionalContext"].string();
}

}  // namespace

// One session works, is compacted and exits; a second one starts.
Script story_script(const Stage& stage) {
  const auto rollout = [&](std::string_view thread) {
    return format("{}/.codex/sessions/2026/01/01/rollout-{}.jsonl", stage.home, thread);
  };
  const auto cue = [&](std::string_view thread, const std::string& event, std::string_view fields) {
    return Cue{event, format(R"({{"hook_event_name":"{}","session_id":"{}","cwd":{},"transcript_path":{},{}}})", event,
                             thread, json::quoted(stage.repo), json::quoted(rollout(thread)), fields)};
  };
  Cue plan = cue("first", "PostToolUse",
                 format(R"("tool_name":"update_plan","tool_input":{{"plan":[{{"step":{},"status":"pending"}}]}})",
                        json::quoted(k_story.plan_item)));
  plan.appends = {{rollout("first"), message_row("UserMessage", k_story.prompt())}};
  Cue stop = cue("first", "Stop", R"("last_assistant_message":)" + json::quoted(k_story.reply()));
  stop.appends = {{rollout("first"), work_rows(stage)}};
  Cue compacted = cue("first", "SessionStart", R"("source":"compact")");
  Cue restarted = cue("second", "SessionStart", R"("source":"startup")");
  compacted.briefs = restarted.briefs = true;
  return {.cues = {cue("first", "SessionStart", R"("source":"startup")"),
                   cue("first", "UserPromptSubmit", R"("prompt":)" + json::quoted(k_story.prompt())), plan, stop,
                   cue("first", "SubagentStart", R"("agent_id":"helper","agent_type":"default")"),
                   cue("first", "PreCompact", R"("trigger":"manual")"), compacted,
                   cue("first", "SessionEnd", R"("reason":"other")"), restarted},
          .read_reply = context_in_reply};
}

}  // namespace rch::codex
