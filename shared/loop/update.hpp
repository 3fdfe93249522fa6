// Bringing a session's digest up to date: its own at each hook, and those that ended without a last word.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shared/brief/tasks.hpp"
#include "shared/digest/transcript.hpp"
#include "shared/digest/tree.hpp"
#include "shared/loop/share.hpp"
#include "shared/state/session.hpp"

namespace rch {

struct Update {
  bool changed = false;
  Seconds written_at = 0;  // When the transcript was.
};

// Joins the session to the work that it was briefed on, if it has taken that up.
inline void take_up_offer(Context& context, const Workspace& workspace, Digest& digest) {
  std::optional<Digest> earlier = load_work(context, workspace, digest.offered);
  if (earlier && takes_up(digest, *earlier)) {
    inherit(digest, std::move(*earlier));
  }
}

// Folds the new part of the transcript, then whatever `more` adds, and takes up earlier work if the session has.
inline Update update_digest(Context& context, const Workspace& workspace, const Host& host, Digest& digest,
                            const std::function<void(Fold&)>& more = {}) {
  Fold fold(digest, workspace);
  TranscriptReader reader(context, host, fold, context.deadline.half());
  reader.read_session(digest);
  if (more) {
    more(fold);
  }
  fold.finish();
  if (fold.changed() && !digest.offered.empty() &&
      (digest.continues || digest.last_edit() > 0 || !digest.summary.empty())) {
    take_up_offer(context, workspace, digest);
  }
  settle_inherited_plan(digest);
  return {fold.changed(), reader.modified()};
}

// `caller` is the process that asks. It has moved on from any other session that it ran.
inline bool is_live(const Card& card, const Host* host, const os::ProcessId& caller, Seconds now) {
  if (host != nullptr && !host->traits.takes_briefs && card.task != card.session) {
    return false;  // It has taken up a task that it can learn of only by asking, like any newcomer.
  }
  const bool recent = now - card.saved < k_limits.idle;
  if (card.ended || card.process.pid == 0) {
    return !card.ended && recent && card.mid_turn;
  }
  const bool own_process = host == nullptr || host->traits.process_per_session;
  return (own_process ? card.process != caller : recent && card.mid_turn) && os::is_running(card.process);
}

// Reads what another session has left unread and refreshes its card. If its digest is lost, that is all of its
// transcript. Says whether there was news.
inline bool revisit(Context& context, const Workspace& workspace, const Host& host, Card& card) {
  Session session(context, workspace, card.session, context.deadline.half(Limits::Millis(card.live ? 0 : 100)));
  Digest& digest = session.digest;
  if (session.is_new()) {
    if (card.place != Card::place_of(workspace.root)) {
      return false;  // Only a session in its own worktree knows what its paths start from.
    }
    digest = {.key = card.session,
              .task = card.task,
              .host = card.host,
              .root = workspace.root,
              .branch = card.branch,
              .commit = workspace.head(context).commit,
              .started = card.saved,
              .updated = card.saved,
              .process = card.process,
              .transcript = {card.transcript}};
  }
  Workspace theirs = workspace;
  theirs.root = digest.root;
  const Update update = update_digest(context, theirs, host, digest);
  if (update.changed) {
    digest.updated = std::clamp(update.written_at, std::min(digest.updated, context.now), context.now);
    hash_files(digest, theirs, false, update.written_at);
  }
  // A session of a shared process may be only resting.
  const bool resting = !host.traits.process_per_session && context.now - digest.updated < k_limits.idle;
  const bool died = !digest.ended && !card.live && !resting && !os::is_running(card.process);
  digest.ended = digest.ended || !(card.live || resting);
  // Do what its SessionEnd would have done.
  if ((died || digest.share_due) && digest.root == workspace.root && (digest.clean_guessed || workspace.shares())) {
    share_work(context, workspace, workspace.head(context), session, true);
  }
  digest.share_due = digest.share_due && digest.behind;  // One more try is all it gets.
  if (session.is_locked()) {
    session.save();
  }
  const bool live = card.live;
  card = Card::of(digest);
  card.live = live;
  return update.changed;
}

// The cards of every session but `own`, with `live` set, after reading what lagging and killed ones left unread.
// `recovered` counts those that had ended with news.
inline std::vector<Card> catch_up(Context& context, const Workspace& workspace, FindHost find_host,
                                  std::string_view own, const os::ProcessId& caller, int64_t& recovered) {
  std::vector<Card> cards = Roster::load(context, workspace).cards;
  std::erase_if(cards, [&](const Card& card) { return card.session == own; });
  size_t opened = 0;
  for (Card& card : cards) {
    const Host* const host = find_host(card.host);
    card.live = is_live(card, host, caller, context.now);
    // A shared process says nothing of one session: only its transcript shows whether a turn is under way.
    const bool shared_process = host != nullptr && !host->traits.process_per_session;
    if (!card.settled && host != nullptr && (!card.live || card.title.empty() || shared_process) &&
        ++opened <= k_limits.catch_up_sessions) {
      const bool news = revisit(context, workspace, *host, card);
      card.live = shared_process ? is_live(card, host, caller, context.now) : card.live;
      recovered += news && !card.live ? 1 : 0;
    }
  }
  return cards;
}

}  // namespace rch
