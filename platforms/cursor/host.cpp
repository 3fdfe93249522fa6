// Cursor's hooks: the editor, the CLI and cloud agents.
#include "generated/hosts.hpp"
#include "platforms/cursor/transcript.hpp"
#include "platforms/dialect.hpp"
#include "platforms/feed.hpp"
#include "shared/mail/notices.hpp"
#include "shared/session/index.hpp"

namespace rch::cursor {
namespace {

// Payloads often leave the path out. At a start the file is yet to come, and is named in case no other hook runs.
std::string usual_transcript(const Call& call, const Context& context) {
  if (context.home().empty() || contains(call.session, "/")) {
    return {};
  }
  std::string expected;
  for (const std::string& project : project_names(call.folder)) {
    const std::string folder = format("{}/.cursor/projects/{}", context.home(), project);
    const std::string stem = format("{}/agent-transcripts/{}", folder, call.session);
    const std::string nested = format("{}/{}.jsonl", stem, call.session);
    for (const std::string& file : {nested, stem + ".jsonl"}) {
      if (os::exists(file)) {
        return file;
      }
    }
    expected = expected.empty() || os::is_folder(folder) ? nested : expected;
  }
  return call.hook == Hook::session_start ? expected : "";
}

// A subagent calls under a conversation id of its own, and names no parent. But no start or prompt ever comes for it,
// so it is taken to work for the conversation in this folder that is in mid-turn, or else was a moment ago.
std::string parent_of(const Call& call, const Context& of_hook) {
  Context context = of_hook;
  if (!os::is_folder(call.folder)) {
    return {};
  }
  const Workspace workspace = Workspace::find(context, call.folder);
  if (os::exists(digest_path(workspace, session_key(call.session)))) {
    return {};
  }
  std::string parent;
  for (const WorkSummary& summary : SessionIndex::load(context, workspace).summaries) {
    if (summary.host != "cursor" || summary.life != WorkSummary::Life::open ||
        context.now - summary.saved > k_limits.idle || summary.place != WorkSummary::place_of(workspace.root)) {
      continue;
    }
    if (summary.turn == Turn::running) {
      parent = summary.session;
      break;
    }
    parent = parent.empty() ? summary.session : parent;
  }
  return parent.empty() ? "" : load_digest(context, workspace, parent).value_or(Digest()).session_id;
}

// The call returns, with exit code 0, when the time that the agent would wait is up.
bool is_still_running(json::Value payload) {
  constexpr int64_t k_usual_wait_ms = 30'000;
  constexpr int64_t k_slack_ms = 2000;
  const json::Value input = payload["tool_input"];
  const int64_t wait = input["block_until_ms"].otherwise(input["timeout"]).integer(k_usual_wait_ms);
  const int64_t taken = leading_integer(payload["duration"].raw()).value_or(-1);
  return input["is_background"].is_true() || input["block_until_ms"].raw() == "0" ||
         (wait > 0 && taken >= wait && taken - wait < k_slack_ms);
}

// A command that succeeds has its result as JSON in a string; one that fails has its output as the error.
void read_command(json::Value payload, Fold& fold) {
  const std::string script = payload["tool_input"]["command"].text();
  if (payload["hook_event_name"] == "postToolUseFailure") {
    if (payload["is_interrupt"].is_true() || is_any(payload["failure_type"].raw(), {"timeout", "permission_denied"})) {
      fold.act();
    } else {
      fold.command(script, true, payload["error_message"].text());
    }
    return;
  }
  json::Parser parser;
  const json::Value told = payload["tool_output"];
  const json::Value result = told.is_object() ? told : parser.parse(told.string()).value_or({});
  const bool is_running = result["exitCode"].integer() == 0 && is_still_running(payload);
  if (!is_running && result["exitCode"]) {
    fold.command(script, result["exitCode"].integer() != 0,
                 format("{}\n{}", result["output"].otherwise(result["stdout"]).text(), result["stderr"].text()));
  } else if (!is_running && told.is_string() && !result) {
    fold.command(script, false, told.text());
  } else {
    fold.left_running(script);
  }
}

class CursorHost final : public Host {
 public:
  // The editor may drop what sessionStart says, and runs no sessionEnd when its window closes.
  constexpr CursorHost()
      : Host("cursor", {.briefs = Briefs::at_both,
                        .compaction = Compaction::reported,
                        .reports_end = false,
                        .process_per_session = false,
                        .reads_prompts = true,
                        .runs_duplicates = true}) {}

  // The variable alone proves nothing: an agent that was started from here would inherit it.
  bool is_calling(json::Value payload, const Context& context) const override {
    return payload["cursor_version"] || (payload["conversation_id"] && !context.env("CURSOR_VERSION").empty());
  }

  std::optional<Call> decode(Hook hook, json::Value payload, const Context& context) const override {
    const json::Value roots = payload["workspace_roots"];
    Call call{.hook = hook,
              .session = payload["conversation_id"].otherwise(payload["session_id"]).string(),
              .folder = roots.empty() ? std::string(context.env("CURSOR_PROJECT_DIR")) : (*roots.begin()).string(),
              .transcript = payload["transcript_path"].string(),
              .traits = traits};
    const std::string event = lower(payload["hook_event_name"].raw());
    // A window with no folder has no project: the hook's own folder is ~/.cursor. A subagent's start takes no context.
    if (!path::is_absolute(call.folder) || event == "subagentstart") {
      return std::nullopt;
    }
    call.prompt = payload["prompt"].text();
    call.transcript = call.transcript.empty() ? context.env("CURSOR_TRANSCRIPT_PATH") : call.transcript;
    call.transcript = call.transcript.empty() ? usual_transcript(call, context) : call.transcript;
    if (call.transcript.empty() && (call.hook == Hook::stop || call.hook == Hook::pre_compact)) {
      if (std::string parent = parent_of(call, context); !parent.empty()) {
        call.agent = std::exchange(call.session, std::move(parent));
      }
    }
    // The CLI, whose versions are dates, does deliver what sessionStart says.
    const bool is_editor = leading_integer(payload["cursor_version"].raw()).value_or(0) < 2000;
    call.traits->briefs = is_editor ? Briefs::at_both : Briefs::at_start;
    // Events within a turn run `stop` too, but only the turn's end is worth a handoff.
    call.traits->reports_end = event != "stop";
    call.can_prolong = event == "stop" && payload["loop_count"].integer() == 0 &&
                       !is_any(payload["status"].raw(), {"aborted", "error"}) && dialect::can_prolong(call, payload);
    return call;
  }

  std::string encode(const Call& call, const Answer& answer) const override {
    if (answer.text.empty()) {
      return {};
    }
    if (call.hook == Hook::stop) {
      return call.hook_config.empty() ? dialect::block(answer.text)
                                      : format("{{\"followup_message\":{}}}\n", json::quoted(answer.text));
    }
    return format("{{{}\"additional_context\":{}}}\n", call.hook == Hook::prompt ? "\"continue\":true," : "",
                  json::quoted(answer.text));
  }

  void read_payload(const Call& call, json::Value payload, Fold& fold) const override {
    Feed feed(fold);
    fold.from_subagent(!call.agent.empty());
    const std::string event = lower(payload["hook_event_name"].raw());
    const auto is_repeat = [&] {
      return feed.is_repeat(format("{} {} {} {}", event, payload["generation_id"].raw(), payload["loop_count"].raw(),
                                   payload["prompt"].raw()));
    };
    if (call.hook == Hook::prompt && payload["prompt"].is_string() && !is_repeat()) {
      feed.now_tells(Feed::Kind::prompts);
      fold.prompt(call.prompt.starts_with(team::k_notice_opening) ? "" : call.prompt);
    } else if (event == "afterfileedit") {
      feed.now_tells(Feed::Kind::edits);
      fold.edit(payload["file_path"].text());
    } else if (payload["tool_name"] == "Shell") {
      feed.now_tells(Feed::Kind::commands);
      read_command(payload, fold);
    } else if (event == "afteragentresponse") {
      feed.now_tells(Feed::Kind::replies);
      fold.reply(payload["text"].text());
    } else if (event == "stop" && !is_repeat()) {
      // Claude's entries alone see no tool, and there may be no transcript either.
      if (call.hook_config.empty() && fold.digest().reply_step == 0 && !feed.tells(Feed::Kind::edits)) {
        fold.may_have_written();
      }
      const json::Value status = payload["status"];
      fold.end_turn(status == "aborted" ? Turn::broken_off : status == "error" ? Turn::failed : Turn::over);
    } else if (call.hook == Hook::session_end) {
      feed.forget();
    }
  }

  // A follow-up of ours is submitted as the user's next prompt.
  bool skim_row(std::string_view line, Fold& /*fold*/) const override {
    return contains(line.substr(0, 200), team::k_notice_opening);
  }
  void read_row(json::Value row, Fold& fold) const override { read_transcript_row(row, fold); }
};

constexpr CursorHost k_cursor;

}  // namespace

const Host& host() { return k_cursor; }

}  // namespace rch::cursor
