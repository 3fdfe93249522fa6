#include "platforms/kimi/setup_story.hpp"

#include "shared/util/json.hpp"
#include "shared/util/json_writer.hpp"

namespace rch::kimi {
namespace {

std::string log_row(std::string_view type, std::string_view fields) {
  return format("{{\"type\":\"{}\",{}}}\n", type, fields);
}

std::string loop_row(std::string_view type, std::string_view fields) {
  return log_row("context.append_loop_event", format(R"("event":{{"type":"{}",{}}})", type, fields));
}

std::string tool_rows(std::string_view tool, const std::string& arguments, const std::string& output, bool failed) {
  return loop_row("tool.call", format(R"("toolCallId":"{0}","name":"{0}","args":{{{1}}})", tool, arguments)) +
         loop_row("tool.result", format(R"("toolCallId":"{}","result":{{"output":{},"isError":{}}})", tool,
                                        json::quoted(output), failed));
}

std::string story_log() {
  return log_row("turn.prompt", format(R"("origin":{{"kind":"user"}},"input":[{{"type":"text","text":{}}}])",
                                       json::quoted(k_story.prompt()))) +
         log_row("tools.update_store", format(R"("key":"todo","value":[{{"title":{},"status":"pending"}}])",
                                              json::quoted(k_story.plan_item))) +
         tool_rows("Edit", R"("path":)" + json::quoted(k_story.file), "Replaced.", false) +
         tool_rows("Bash", R"("command":)" + json::quoted(k_story.command),
                   k_story.output() + "\nCommand failed with exit code: 1.", true) +
         loop_row("content.part", format(R"("part":{{"type":"text","text":{}}})", json::quoted(k_story.reply()))) +
         loop_row("step.end", R"("finishReason":"end_turn")");
}

// Kimi passes on a prompt's output and the reason for a refusal, and drops all else.
Result<std::string> text_in_reply(const Cue& cue, const std::string& output) {
  if (cue.event == "UserPromptSubmit") {
    return output;
  }
  json::Parser parser;
  const json::Value reply = parser.parse(output).value_or({})["hookSpecificOutput"];
  if (cue.event != "PreToolUse" || reply["permissionDecision"] != "deny") {
    return Error{format("Kimi does not expect this reply: {}", cut_line(output, k_limits.line_bytes))};
  }
  return reply["permissionDecisionReason"].string();
}

}  // namespace

// One session works, is compacted, calls a tool and exits; a second one starts.
Script story_script(const Stage& stage) {
  const std::string log = stage.home + "/.kimi-code/sessions/wd_verify/session_first/agents/main/wire.jsonl";
  const auto cue = [&](std::string_view session, const std::string& event, std::string_view fields) {
    return Cue{event, format(R"({{"client_type":"kimi_code_cli","hook_event_name":"{}","session_id":"session_{}",)"
                             R"("cwd":{},{}}})",
                             event, session, json::quoted(stage.repo), fields)};
  };
  const auto prompt = [&](std::string_view session, const std::string& text) {
    return cue(session, "UserPromptSubmit", format(R"("prompt":[{{"type":"text","text":{}}}])", json::quoted(text)));
  };
  Cue stop = cue("first", "Stop", R"("stop_hook_active":false)");
  stop.appends = {{log, story_log()}};
  Cue compacting = cue("first", "PreCompact", R"("trigger":"auto")");
  compacting.appends = {{log, log_row("full_compaction.begin", R"("source":"auto")")}};
  Cue call = cue("first", "PreToolUse", R"("tool_name":"Read")");
  Cue restarted = prompt("second", "Continue.");
  call.briefs = restarted.briefs = true;
  return {.cues = {cue("first", "SessionStart", R"("source":"startup")"), prompt("first", k_story.prompt()), stop,
                   compacting, call, cue("first", "SessionEnd", R"("reason":"exit")"),
                   cue("second", "SessionStart", R"("source":"startup")"), restarted},
          .read_reply = text_in_reply};
}

}  // namespace rch::kimi
