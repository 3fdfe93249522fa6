// Choosing what a starting session is told.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shared/brief/brief.hpp"
#include "shared/loop/update.hpp"

namespace rch {

struct Audience {
  size_t budget = k_limits.brief_default;
  bool has_rules_file = false;
  os::ProcessId process;
};

class Briefing {
 public:
  Briefing(Context& context, const Workspace& workspace, const Head& head, FindHost find_host, Audience audience)
      : context_(context),
        workspace_(workspace),
        head_(head),
        find_host_(find_host),
        audience_(audience),
        catalog_(context, workspace, head.branch),
        brief_(context, workspace, head, catalog_, audience.budget) {}

  // What the last brief offered, in the form of Digest::offered.
  const std::string& offered() const { return offered_; }
  int64_t recovered() const { return recovered_; }

  // The latest unfinished work of this branch, and a line for the rest.
  std::string for_new_session(std::string_view own_key) {
    std::vector<Card> tasks = survey(own_key);
    const std::optional<Digest> work = choose(tasks);
    if (work) {
      brief_.add_earlier_work(*work, contains(offered_, "/") ? offered_ : "");
    }
    add_project(false);
    brief_.add_other_tasks(tasks, work ? work->task : "");
    return finish();
  }

  std::string after_compaction(const Digest& own) {
    brief_.add_own_work(own);
    add_project(false);
    brief_.add_neighbours(survey(own.key), own, 0);
    return finish();
  }

  // The old context is still there, so only what is new since `own` was saved.
  std::string on_resume(const Digest& own) {
    brief_.add_drift(own);
    brief_.add_notes(own.updated);
    brief_.add_memory(false, own.updated);
    brief_.add_neighbours(survey(own.key), own, own.updated);
    return finish();
  }

  // The rules, never the parent's task. `own` is what the subagent has done, once it has been compacted.
  std::string for_subagent(const Digest& parent, const Digest& own) {
    brief_.add_own_work(own);
    brief_.add_constraints(parent);
    add_project(true);
    return finish();
  }

 private:
  std::vector<Card> survey(std::string_view own_key) {
    return latest_by_task(catch_up(context_, workspace_, find_host_, own_key, audience_.process, recovered_),
                          catalog_.cards(Topic::handoffs));
  }

  bool belongs_here(const Card& card) const {
    const bool same_place = card.place == Card::place_of(workspace_.root);
    if (card.head_unknown) {
      return same_place;
    }
    // A detached checkout, as in CI, has no branch to go by: the handoffs that it holds are its own.
    return head_.branch.empty() ? !card.file.empty() || (card.branch.empty() && same_place)
                                : card.branch == head_.branch;
  }

  std::optional<Digest> choose(std::vector<Card>& tasks) {
    for (Card& card : tasks) {
      if (card.state != Card::State::unfinished || card.live || !belongs_here(card)) {
        continue;
      }
      std::optional<Digest> work = load_work(context_, workspace_, work_reference(card));
      work = work || !card.file.empty() ? std::move(work) : rebuild(card);
      if (work && card.file.empty() && was_committed_since(*work)) {
        card.state = Card::State::finished;
      } else if (work) {
        offered_ = work_reference(card);
        return work;
      }
    }
    return std::nullopt;
  }

  // For a session whose digest is lost: from its transcript, else from its handoff.
  std::optional<Digest> rebuild(Card& card) {
    if (const Host* const host = find_host_(card.host);
        host == nullptr || !revisit(context_, workspace_, *host, card)) {
      const std::vector<Card> handoffs = catalog_.cards(Topic::handoffs);
      if (const auto own = std::ranges::find(handoffs, card.task, &Card::task); own != handoffs.end()) {
        card = *own;
      }
    }
    return card.state == Card::State::unfinished ? load_work(context_, workspace_, work_reference(card)) : std::nullopt;
  }

  // People often leave the agent and then commit what it did. That finishes the work, which is recorded here.
  bool was_committed_since(const Digest& work) {
    if (!workspace_.repository || work.commit == head_.commit || work.has_open_ends() || work.mid_turn ||
        work.root != workspace_.root || !work.has_uncommitted_edits()) {
      return false;
    }
    const std::optional<git::Status> status = git::status(context_, *workspace_.repository, paths_to_check(work));
    if (!status) {
      return false;
    }
    Session session(context_, workspace_, work.key, context_.deadline.half(std::chrono::milliseconds(100)));
    session.digest.shell_write_step = 0;  // What is uncommitted by now is not its doing.
    apply_status(session.digest, workspace_, *status);
    if (session.digest.is_unfinished()) {
      return false;
    }
    if (session.is_locked()) {
      session.save();
      if (session.digest.handoff.sequence > 0) {
        context_.tolerate(close_task(context_, workspace_, head_, Card::of(session.digest), false));
      }
    }
    return true;
  }

  void add_project(bool rules_only) {
    if (!rules_only) {
      brief_.add_notes(0);
    }
    brief_.add_memory(rules_only);
    if (!audience_.has_rules_file) {
      brief_.add_rules_file();
    }
  }

  std::string finish() {
    catalog_.save();
    return brief_.finish();
  }

  Context& context_;
  const Workspace& workspace_;
  const Head& head_;
  FindHost find_host_;
  Audience audience_;
  Catalog catalog_;
  Brief brief_;
  std::string offered_;
  int64_t recovered_ = 0;
};

}  // namespace rch
