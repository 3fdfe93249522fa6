// The sessions that a new one needs to know of, newest first. It is bounded, and can be rebuilt from the digests.
#pragma once

#include <string>
#include <vector>

#include "shared/state/card.hpp"
#include "shared/state/record.hpp"

namespace rch {

inline std::string digest_path(const Workspace& workspace, std::string_view key) {
  return format("{}/sessions/{}.json", workspace.state, key);
}

// Nothing unless it is whole.
inline std::optional<Digest> load_digest(Context& context, const Workspace& workspace, std::string_view key) {
  Digest digest;
  if (record::load(context, digest_path(workspace, key), digest) != record::Found::whole) {
    return std::nullopt;
  }
  return digest;
}

// A card for each of the `most` digests that were written last, newest first.
inline std::vector<Card> scan_sessions(Context& context, const Workspace& workspace, size_t most) {
  std::vector<std::pair<int64_t, std::string>> keys;
  for (const std::string& name : os::list(workspace.state_file("sessions"))) {
    if (const std::string key = name.substr(0, name.rfind('.')); name.ends_with(".json")) {
      keys.emplace_back(-os::info(digest_path(workspace, key)).value_or(os::FileInfo()).modified_ns, key);
    }
  }
  std::ranges::sort(keys);
  keys.resize(std::min(keys.size(), most));
  std::vector<Card> cards;
  for (const auto& [time, key] : keys) {
    if (const std::optional<Digest> digest = load_digest(context, workspace, key)) {
      cards.push_back(Card::of(*digest));
    }
  }
  return cards;
}

struct Roster {
  std::vector<Card> cards;
  bool read_only = false;

  static std::string path(const Workspace& workspace) { return workspace.state_file("roster.json"); }

  static Roster load(Context& context, const Workspace& workspace) {
    Roster roster;
    const record::Found found = record::load(context, path(workspace), roster);
    if (found != record::Found::whole) {
      roster.cards = scan_sessions(context, workspace, 4 * k_limits.roster);
      roster.bound();
      roster.read_only = found == record::Found::newer;
    }
    return roster;
  }

  void put(Card card) {
    std::erase_if(cards, [&](const Card& old) { return old.session == card.session; });
    const auto place = std::ranges::find_if(cards, [&](const Card& other) { return other.saved <= card.saved; });
    cards.insert(place, std::move(card));
    bound();
  }

  static void members(auto& self, auto&& visit) { visit("cards", self.cards); }

 private:
  // A session that may still be running stays. Of the others, each task keeps its last, each branch its newest few
  // unfinished ones, and the whole a few finished ones.
  void bound() {
    std::vector<Card> kept;
    for (Card& card : cards) {
      const auto count = [&](const auto& alike) { return static_cast<size_t>(std::ranges::count_if(kept, alike)); };
      const auto like_it = [&](const Card& other) {
        return other.state == card.state && (card.state != Card::State::unfinished || other.branch == card.branch);
      };
      const size_t room = card.state == Card::State::unfinished ? k_limits.roster_per_branch : k_limits.roster_finished;
      if (!card.settled || (card.state != Card::State::empty && count(like_it) < room &&
                            count([&](const Card& other) { return other.task == card.task; }) == 0)) {
        kept.push_back(std::move(card));
      }
    }
    cards = std::move(kept);
    while (cards.size() > k_limits.roster) {
      const auto spare = std::find_if(cards.rbegin(), cards.rend() - (k_limits.roster / 2),
                                      [](const Card& card) { return card.state != Card::State::unfinished; });
      cards.erase(spare == cards.rend() - (k_limits.roster / 2) ? cards.end() - 1 : spare.base() - 1);
    }
  }
};

}  // namespace rch
