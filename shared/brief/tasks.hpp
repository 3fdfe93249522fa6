// Saved work, one card a task, from local sessions and handoffs together.
#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "shared/entry/notes.hpp"
#include "shared/state/roster.hpp"

namespace rch {

// The newest word on each task, newest first. A session's own digest says more than its handoff, so it stands in.
inline std::vector<Card> latest_by_task(std::vector<Card> sessions, const std::vector<Card>& handoffs) {
  std::erase_if(sessions, [](const Card& card) { return card.state == Card::State::empty; });
  std::unordered_set<std::string> seen;
  for (const Card& card : sessions) {
    seen.insert(card.session);
  }
  std::vector<Card> all = std::move(sessions);
  for (const Card& card : handoffs) {
    if (card.state == Card::State::closed || !seen.contains(card.session)) {
      all.push_back(card);
    }
  }
  sort_newest_first(all);
  std::vector<Card> tasks;
  seen.clear();
  for (Card& card : all) {
    if (seen.insert(card.task).second) {
      tasks.push_back(std::move(card));
    }
  }
  return tasks;
}

// How Digest::offered names a card.
inline const std::string& work_reference(const Card& card) { return card.file.empty() ? card.session : card.file; }

// Takes in what a person has changed in the session's handoff since its last activity.
inline void apply_hand_edits(Digest& digest, const Workspace& workspace) {
  const std::string file = path::join(entry_folder(workspace, Topic::handoffs, true), digest.handoff.name);
  const std::optional<os::FileInfo> info = digest.handoff.name.empty() ? std::nullopt : os::info(workspace.file(file));
  if (!info || info->stamp() == digest.handoff.stamp) {
    return;
  }
  const Result<Entry> entry = read_entry(workspace, file);
  if (entry && entry->saved >= digest.updated) {
    const Entry written = handoff::from_digest(digest);
    if (one_line(entry->body) != one_line(written.body) && hash_text(written.body) == digest.handoff.substance) {
      handoff::overlay(digest, handoff::to_digest(entry.value(), workspace), handoff::to_digest(written, workspace));
    }
  }
}

// `reference` is a session's key or a handoff's file.
inline std::optional<Digest> load_work(Context& context, const Workspace& workspace, const std::string& reference) {
  std::optional<Digest> shared;
  if (contains(reference, "/")) {
    const Result<Entry> entry = read_entry(workspace, reference);
    if (!entry) {
      return std::nullopt;
    }
    shared = handoff::to_digest(entry.value(), workspace);
  }
  std::optional<Digest> own = load_digest(context, workspace, shared ? shared->key : reference);
  if (!own || (shared && (own->updated < shared->updated || own->task != shared->task))) {
    return shared;
  }
  apply_hand_edits(*own, workspace);
  return own;
}

// Retires a task with a new entry, so that no earlier one has to change.
inline Result<std::string> close_task(Context& context, const Workspace& workspace, const Head& head, const Card& card,
                                      bool shared) {
  const Entry closing{.kind = std::string(handoff::k_kind),
                      .saved = std::max(context.now, card.saved),
                      .session = card.session,
                      .task = card.task,
                      .branch = card.branch,
                      .status = "closed",
                      .body = format("# Closed\n\n## Goal\n\n{}\n", markdown::inert_block(card.title))};
  return add_entry(context, workspace, head, Topic::handoffs, closing, shared);
}

}  // namespace rch
