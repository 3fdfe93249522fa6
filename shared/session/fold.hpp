// Folds host-neutral events into a digest. A host's reader calls one method for each thing that happened, in order.
// Text arrives raw. Whatever a later event is likely to replace is cleaned only if it survives to `finish`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shared/project/workspace.hpp"
#include "shared/session/checks.hpp"
#include "shared/session/commits.hpp"
#include "shared/session/digest.hpp"
#include "shared/session/jobs.hpp"
#include "shared/session/journal_writer.hpp"
#include "shared/session/shown_path.hpp"
#include "shared/session/talk.hpp"

namespace rch {

// What a host takes back when the user rewinds a conversation.
enum class Undone : uint8_t { words, words_and_files };

class Fold {
  using Told = journal::Row::Kind;

 public:
  Fold(Digest& digest, const Workspace& workspace, journal::Writer* journal = nullptr)
      : digest_(digest),
        workspace_(workspace),
        journal_(journal),
        talk_(digest, workspace, time_, [this](Told kind, std::string_view text) { tell(kind, text); }),
        folder_(workspace.root) {
    digest_.step = std::max(digest_.step, k_inherited_after_edits);
    first_step_ = digest_.step;
  }

  Fold(const Fold&) = delete;
  Fold& operator=(const Fold&) = delete;

  const Digest& digest() const { return digest_; }
  Cursor& feed() { return digest_.feed; }
  // When `forget` removed this session; usually 0.
  Seconds forgotten_at() const { return workspace_.forgotten.session_at(digest_.key); }
  bool changed() const { return digest_.step != first_step_; }

  // Whether a relative path names a file that is there now.
  bool has_file(std::string_view file) const {
    const std::optional<os::FileInfo> info = os::info(path::join(folder_, file));
    return info && !info->is_folder();
  }

  // One row of the host's record has been read. `before` is the digest's step before that.
  void row_read(Step before) {
    Silence& silence = digest_.silence;
    if (subagent_) {
      return;
    }
    const bool has_words = silence.has_words || (!digest_.dialogue.empty() && digest_.dialogue.back().step > before);
    silence = has_words && digest_.step > before ? Silence{true} : Silence{has_words, silence.rows + 1, silence.saves};
  }

  // When the events that follow happened, if the host says.
  void at(Seconds time) {
    time_ = time;
    digest_.started = time > 0 ? std::min(digest_.started, time) : digest_.started;
  }
  // What relative paths in the events that follow start from.
  void in_folder(std::string_view folder) {
    if (path::is_absolute(folder)) {
      folder_ = folder;
    }
  }
  // While set, events are a subagent's: its edits and checks count, its words and its plan do not.
  // Gives what it was before.
  bool from_subagent(bool yes) { return std::exchange(subagent_, yes); }

  // Words that the user typed. `anchor` is their place in a history that can be rewound.
  void prompt(std::string_view text, std::string_view anchor = {}) { hear(Passage::Kind::user, text, anchor); }
  // What the user said while refusing a tool call.
  void correction(std::string_view text) { hear(Passage::Kind::user, text, {}, true); }
  // The user's choice in a dialog.
  void answer(std::string_view question, std::string_view choice) {
    if (!subagent_ && !trim(choice).empty()) {
      talk_.ask(question);
      prompt(choice);
    }
  }
  // A Markdown plan that the user approved.
  void approach(std::string_view document) { hear(Passage::Kind::plan, document, {}); }

  // For a host that records words typed during a turn only as they wait. They count once they are delivered.
  void queue_prompt(std::string_view text) {
    if (!subagent_ && !trim(text).empty()) {
      if (digest_.queued.size() >= k_limits.queued_prompts) {
        deliver_queued();
      }
      digest_.queued.push_back(cut_middle(talk_.cleaned(text), k_limits.dialogue_bytes / 2));
    }
  }
  void deliver_queued() {
    for (const std::string& text : std::exchange(digest_.queued, {})) {
      prompt(text);
    }
  }
  void drop_queued() { digest_.queued.clear(); }

  void reply(std::string_view text) {
    if (!subagent_ && !trim(text).empty()) {
      talk_.reply(text);
    }
  }

  // These two are for a host that tells a turn's answer from its running commentary. It must have no other use for
  // `feed`, whose offset is the step of the last answer.
  void commentary(std::string_view text) {
    if (!subagent_ && !trim(text).empty()) {
      talk_.comment(text);
    }
  }
  void final_reply(std::string_view text) {
    if (!subagent_ && !trim(text).empty()) {
      talk_.reply(text);
      talk_.sum_up(std::max(static_cast<Step>(digest_.feed.offset), k_inherited_after_edits));
      digest_.feed.offset = static_cast<uint64_t>(digest_.step);
    }
  }

  void summary(std::string text) {
    if (!subagent_ && !trim(text).empty()) {
      summary_ = std::move(text);
      ++digest_.step;
    }
  }

  // For a host whose hooks do not say when it really compacts: a brief falls due.
  void compacted() {
    if (!subagent_) {
      digest_.brief_due = "compact";
    }
  }
  // The user went back to before the prompt that has this anchor. Edits and checks stay, unless the host has put the
  // files back too.
  void rewind(std::string_view anchor, Undone undone = Undone::words) {
    rewind_to(anchor.empty() ? "" : mark_of(anchor), undone);
  }
  // The same for a host that counts turns. Each begins with a prompt that has an anchor.
  void rewind_turns(size_t count, Undone undone = Undone::words) {
    std::string first;
    for (size_t i = digest_.dialogue.size(); count > 0 && i > 0; --i) {
      if (const std::string& anchor = digest_.dialogue[i - 1].anchor; !anchor.empty()) {
        first = anchor;
        --count;
      }
    }
    rewind_to(first, undone);
  }

  // Replaces the whole plan.
  void plan(std::vector<PlanItem> items) {
    if (!subagent_) {
      digest_.plan = std::move(items);
      digest_.dropped_plan_items = 0;
      plan_changed();
    }
  }
  void add_plan_item(std::string id, std::string text) {
    if (!subagent_) {
      if (!is_own(digest_.plan_step) || digest_.current_plan_item() == nullptr) {
        plan({});
      }
      digest_.plan.push_back({std::move(text), PlanItem::Status::open, std::move(id)});
      plan_changed();
    }
  }
  // Empty arguments leave that part as it is.
  void update_plan_item(std::string_view id, std::string_view status, std::string text) {
    const auto item = std::ranges::find(digest_.plan, id, &PlanItem::id);
    if (item != digest_.plan.end() && !id.empty()) {
      item->status = status.empty() ? item->status : PlanItem::status_from(status);
      item->text = text.empty() ? item->text : std::move(text);
      if (status == "deleted") {
        digest_.plan.erase(item);
      }
      plan_changed();
    }
  }

  // A file was written, moved or deleted.
  void edit(std::string_view file) {
    const std::string name = shown(file);
    touch(name);
    tell(Told::edit, name);
  }

  // The agent looked at a file.
  void read(std::string_view file) {
    act();
    std::vector<ReadFile>& files = digest_.files_read;
    const std::string name = subagent_ ? "" : shown(file, false);
    const auto known = std::ranges::find(files, name, &ReadFile::path);
    if (known != files.end()) {
      std::rotate(known, known + 1, files.end());
      ++files.back().times;
    } else if (!name.empty()) {
      if (files.size() >= k_limits.files_read) {
        files.erase(
            std::ranges::min_element(files.begin(), files.begin() + (k_limits.files_read / 2), {}, &ReadFile::times));
      }
      files.push_back({name, 1});
    }
  }

  // A shell command ended. Not for one that was refused or interrupted: that says nothing about the code.
  void command(std::string_view script, bool failed, std::string_view output) {
    act();
    const CommandKind& kind = classified(script);
    for (const std::string& file : kind.written) {
      // A check that failed may have come before the write, or after it.
      if (!failed || (!kind.checks.empty() && has_file(file))) {
        edit(file);
      }
    }
    record_run({script, kind, failed, output, time_, digest_.step});
  }

  // A shell command was left running, so its outcome is not known. `job` is the host's name for it, if it gives one.
  void left_running(std::string_view script, std::string_view job = {}) {
    act();
    record_unknown(digest_, workspace_, script, classified(script));
    if (!is_plain(script)) {
      jobs::add(digest_, workspace_, job, script, time_);
    }
  }
  // Whether its result would tell anything.
  bool awaits(std::string_view job) const { return std::ranges::count(digest_.jobs, job, &Job::id) > 0; }
  // It is still running.
  void job_printed(std::string_view job, std::string_view output) {
    jobs::add_output(digest_, workspace_, job, output);
  }
  // `exit_code` is below zero for one that was stopped. Only the first word of its end counts.
  void job_ended(std::string_view id, int64_t exit_code, std::string_view output) {
    const std::optional<Job> job = jobs::take(digest_, id);
    if (!job) {
      return;
    }
    ++digest_.step;
    const CommandKind& kind = classified(job->script);
    const std::string all = format("{}\n{}", join(job->lines, "\n"), output);
    if (ran_to_its_end(exit_code) && !(kind.hides_status && trim(all).empty())) {
      record_run({job->script, kind, exit_code != 0, trim(all), job->at, job->step});
    }
  }

  // For hosts that report a call and its result apart. An edit counts from now, as the result may never be written.
  void begin_call(std::string_view id, OpenCall::Kind kind, std::string subject) {
    act();
    OpenCall call{std::string(id), kind, std::move(subject)};
    if (kind == OpenCall::Kind::edit) {
      call.subject = shown(call.subject);
      call.earlier_edit = touch(call.subject);
    }
    if (digest_.open_calls.size() >= k_limits.open_calls) {
      digest_.open_calls.erase(digest_.open_calls.begin());
    }
    digest_.open_calls.push_back(std::move(call));
  }
  // The same for a shell command. Most are no check, commit or remedy: those are begun as `plain_command`, and their
  // results need not be passed to `command`.
  void begin_command(std::string_view id, std::string script) {
    const bool plain = is_plain(script);
    begin_call(id, plain ? OpenCall::Kind::plain_command : OpenCall::Kind::command, std::move(script));
  }
  // Nothing for a call that was not begun. It may have been begun for each of several files, and then all end. An edit
  // that `failed` is taken back.
  std::optional<OpenCall> end_call(std::string_view id, bool failed) {
    std::optional<OpenCall> call;
    std::vector<OpenCall>& open = digest_.open_calls;
    for (auto found = open.end(); (found = std::ranges::find(open, id, &OpenCall::id)) != open.end();) {
      call = std::move(*found);
      open.erase(found);
      ++digest_.step;
      if (call->kind == OpenCall::Kind::edit) {
        end_edit(*call, failed);
      }
    }
    return call;
  }
  // Any other tool call: it shows that the turn goes on.
  void act() {
    ++digest_.step;
    if (!subagent_) {
      digest_.turn = Turn::running;
      digest_.call_step = digest_.step;
    }
  }

  // A tool ran whose outcome the host does not tell. Git is later asked what it changed.
  void may_have_written() { digest_.shell_write_step = ++digest_.step; }
  // For hosts that report the end of a turn apart from its reply, and for a turn that will get none.
  void end_turn(Turn how = Turn::over) {
    if (!subagent_) {
      ++digest_.step;
      digest_.turn = how;
    }
  }

  // Cleans and bounds what is still raw. The digest may be stored only after this.
  void finish() {
    if (!changed()) {
      return;
    }
    bound_dialogue(digest_.dialogue, k_limits.dialogue_bytes);
    if (!summary_.empty()) {
      digest_.summary = prose::condense(workspace_.clean(std::exchange(summary_, {})), k_limits.summary_bytes);
      digest_.summary.resize(workspace_.forgotten.has_message(digest_.summary, time_) ? 0 : digest_.summary.size());
    }
    if (std::exchange(plan_raw_, false)) {
      for (PlanItem& item : digest_.plan) {
        item.text = workspace_.clean_line(item.text, k_limits.line_bytes);
        item.text = workspace_.forgotten.has_message(item.text, time_) ? std::string(secrets::k_mask) : item.text;
        item.id = cut(item.id, k_limits.title_bytes);
      }
    }
    for (OpenCall& call : digest_.open_calls) {
      const bool is_plan = call.kind == OpenCall::Kind::approach;
      call.subject =
          cut_middle(workspace_.clean(call.subject), is_plan ? k_limits.dialogue_bytes : 2 * k_limits.prompt_bytes);
      call.id = cut(call.id, k_limits.title_bytes);
    }
  }

 private:
  void tell(Told kind, std::string_view text) {
    if (journal_ != nullptr) {
      journal_->add(kind, time_, text);
    }
  }

  void end_edit(const OpenCall& call, bool failed) {
    const auto file = std::ranges::find(digest_.files, call.subject, &EditedFile::path);
    if (file != digest_.files.end() && failed) {
      file->step = call.earlier_edit;
      std::erase_if(digest_.files, [](const EditedFile& each) { return each.step == 0; });
    } else {
      touch(call.subject);
      tell(Told::edit, failed ? "" : call.subject);
    }
  }

  bool is_plain(std::string_view script) {
    const CommandKind& kind = classified(script);
    return kind.checks.empty() && !kind.commits && !kind.writes && script_run_by(script).empty() &&
           !(digest_.has_failing_check() && may_mend(script));
  }

  void record_run(const CheckRun& run) {
    if (run.kind.writes) {
      digest_.shell_write_step = digest_.step;
      digest_.next_step.clear();
    }
    if (run.kind.commits) {
      record_commit(digest_, workspace_, run.script, run.failed, run.output);
    }
    if (!run.failed && run.kind.checks.empty() && !run.kind.commits && run.kind.written.empty() &&
        script_run_by(run.script).empty()) {
      record_attempt(digest_, workspace_, run.script, run.kind.writes);
    }
    record_check(digest_, workspace_, run);
    for (const Check& check : digest_.checks) {
      if (check.step == run.step && (check.is_failing() || check.result == Check::Result::passed)) {
        tell(check.is_failing() ? Told::failed : Told::passed, check.command);
        for (Job& job : digest_.jobs) {
          job.is_overtaken |= job.step < run.step &&
                              reruns(check, check_of(workspace_, job.script, classify_command(job.script), job.step));
        }
      }
    }
    if (!digest_.commits.empty() && digest_.commits.back().step == digest_.step) {
      tell(Told::commit, digest_.commits.back().line);
    }
  }

  void rewind_to(const std::string& anchor_mark, Undone undone) {
    const Step from = subagent_ ? 0 : talk_.rewind(anchor_mark);
    if (from == 0) {
      return;
    }
    end_turn();
    if (undone == Undone::words_and_files) {
      digest_.plan.resize(digest_.plan_step < from ? digest_.plan.size() : 0);
      const auto is_undone = [&](const auto& item) { return item.step >= from; };
      // It may have settled a failure that is true again.
      for (Check& check : digest_.checks) {
        check.result = is_undone(check) ? Check::Result::unknown : check.result;
        check.lines.resize(is_undone(check) ? 0 : check.lines.size());
      }
      std::erase_if(digest_.jobs, is_undone);
      if (std::erase_if(digest_.files, is_undone) > 0) {
        may_have_written();  // Git will tell of those that an earlier turn edited too.
      }
    }
  }

  void hear(Passage::Kind kind, std::string_view text, std::string_view anchor, bool corrects = false) {
    if (!subagent_ && !trim(text).empty()) {
      talk_.hear(kind, text, anchor, corrects);
    }
  }

  // A result usually follows its call, so the last answer is kept.
  const CommandKind& classified(std::string_view script) {
    if (script != last_script_) {
      last_script_ = script;
      last_kind_ = classify_command(script);
    }
    return last_kind_;
  }

  void plan_changed() {
    act();
    plan_raw_ = true;
    digest_.plan_step = digest_.step;
    // Finished items make room first; after them, those furthest off.
    std::vector<PlanItem>& items = digest_.plan;
    size_t excess = items.size() - std::min(items.size(), k_limits.plan_items);
    std::erase_if(items, [&](const PlanItem& item) {
      const bool goes = excess > 0 && item.status == PlanItem::Status::done;
      excess -= goes ? 1 : 0;
      return goes;
    });
    if (items.size() > k_limits.plan_items) {
      const auto active = std::ranges::find(items, PlanItem::Status::active, &PlanItem::status);
      if (active != items.end() && static_cast<size_t>(active - items.begin()) >= k_limits.plan_items) {
        std::rotate(items.begin(), active, active + 1);
      }
      digest_.dropped_plan_items += static_cast<int64_t>(items.size() - k_limits.plan_items);
      items.resize(k_limits.plan_items);
    }
  }

  std::string shown(std::string_view file, bool edited = true) const {
    return shown_path(digest_, workspace_, folder_, file, edited);
  }

  // Gives the file's step before this edit.
  Step touch(const std::string& name) {
    act();
    if (name.empty()) {
      return 0;
    }
    Step earlier = 0;
    std::vector<EditedFile>& files = digest_.files;
    if (const auto found = std::ranges::find(files, name, &EditedFile::path); found != files.end()) {
      earlier = found->step;
      files.erase(found);
    } else if (files.size() >= k_limits.files) {
      files.erase(files.begin());
      ++digest_.dropped_files;
    }
    // A subagent's transcript is read after its parent's, which may have run checks since this edit.
    Step step = digest_.step;
    for (const Check& check : digest_.checks) {
      step = subagent_ && time_ > 0 && check.at > time_ ? std::min(step, check.step - 1) : step;
    }
    files.push_back({name, std::max(step, earlier)});
    digest_.next_step.clear();  // This may well have been it.
    return earlier;
  }

  Digest& digest_;
  const Workspace& workspace_;
  journal::Writer* journal_;
  Seconds time_ = 0;
  Talk talk_;
  std::string folder_;
  std::string summary_;
  std::string last_script_;
  CommandKind last_kind_;
  Step first_step_ = 0;
  bool subagent_ = false;
  bool plan_raw_ = false;
};

}  // namespace rch
