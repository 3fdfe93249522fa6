// The trail of what the user said: which words are the goal, which are rules, and which can be let go.
#pragma once

#include <string>
#include <string_view>

#include "shared/digest/digest.hpp"
#include "shared/digest/prose.hpp"

namespace rch {

// Keeps the trail within its limits. The goal and the latest request stay whole; bare remarks go first.
inline void bound_trail(Digest& digest) {
  std::vector<Prompt>& prompts = digest.prompts;
  const auto is_kept = [&](const Prompt& prompt) {
    return &prompt == digest.goal() || &prompt == digest.latest_request() || &prompt == &prompts.back();
  };
  while (prompts.size() > k_limits.prompts) {
    auto spare = std::ranges::find_if(prompts, [&](const Prompt& prompt) {
      return !is_kept(prompt) &&
             (&prompt < digest.goal() || (prompt.kind == Prompt::Kind::remark && prompt.answers.empty()));
    });
    prompts.erase(spare != prompts.end() ? spare : std::ranges::find_if_not(prompts, is_kept));
    ++digest.dropped_prompts;
  }
  for (Prompt& prompt : prompts) {
    if (prompt.text.size() > k_limits.trail_prompt_bytes && !is_kept(prompt)) {
      prompt.text = cut_middle(prompt.text, k_limits.trail_prompt_bytes);
    }
  }
  // The first rules of a session are often its standing ones, so those in the middle make room.
  while (digest.constraints.size() > k_limits.constraints) {
    digest.constraints.erase(digest.constraints.begin() + (k_limits.constraints / 3));
  }
}

// Forgets what was said from the prompt at `anchor` on, and says whether there was one. Edits and checks stay:
// rewinding a conversation need not undo them.
inline bool rewind_trail(Digest& digest, std::string_view anchor) {
  const auto abandoned = std::ranges::find(digest.prompts, anchor, &Prompt::anchor);
  if (anchor.empty() || abandoned == digest.prompts.end()) {
    return false;
  }
  std::erase_if(digest.constraints, [&](const Constraint& rule) { return rule.step >= abandoned->step; });
  digest.prompts.erase(abandoned, digest.prompts.end());
  digest.reply.clear();
  digest.next_step.clear();
  return true;
}

struct Circumstances {
  std::string answers;
  bool corrects = false;
  std::string_view anchor;
};

namespace detail {

inline Prompt::Kind kind_of_prompt(std::string_view text, const Circumstances& how, bool has_goal) {
  if (how.corrects) {
    return Prompt::Kind::correction;
  }
  if (!how.answers.empty() || (text.size() <= 60 && prose::is_continuation(text))) {
    return Prompt::Kind::remark;
  }
  if (prose::is_question(text)) {
    return Prompt::Kind::question;
  }
  // "fix the login bug" is short, but with nothing before it, it is the request.
  return prose::is_short(text) && (has_goal || !contains(text, " ")) ? Prompt::Kind::remark : Prompt::Kind::request;
}

// Whether the task that `goal` opened is out of the way, so that a request opens the next.
inline bool is_settled(const Digest& digest, const Prompt& goal) {
  if (digest.has_open_ends()) {
    return goal.kind != Prompt::Kind::request && digest.last_edit() < goal.step;
  }
  if (digest.last_edit() < goal.step && goal.kind != Prompt::Kind::request) {
    return true;
  }
  return digest.clean_step > goal.step && !digest.has_uncommitted_edits();
}

}  // namespace detail

// `text` is clean, and the digest's step is already this prompt's.
inline void add_to_trail(Digest& digest, std::string_view text, Circumstances how) {
  const Prompt* goal = digest.goal();
  goal = goal != nullptr && goal->opens_task ? goal : nullptr;
  const bool has_request = goal != nullptr && goal->kind == Prompt::Kind::request;
  const bool goes_on = prose::is_continuation(text) && (how.answers.empty() || !has_request);
  digest.continues = digest.continues || (goes_on && !has_request && !digest.did_work());

  Prompt prompt{.kind = detail::kind_of_prompt(text, how, has_request),
                .text = prose::condense(text, k_limits.prompt_bytes),
                .answers = std::move(how.answers),
                .anchor = cut(how.anchor, k_limits.title_bytes),
                .step = digest.step};
  const Strings rules = prose::constraints(text, k_limits.constraints / 2);
  const bool only_rules = join(rules, " ").size() + 12 >= text.size();
  if (goal == nullptr) {
    prompt.opens_task = !goes_on && (prompt.kind == Prompt::Kind::request || prompt.kind == Prompt::Kind::question);
  } else {
    prompt.opens_task =
        !goes_on && !only_rules && prompt.kind == Prompt::Kind::request && detail::is_settled(digest, *goal);
    prompt.kind = only_rules && !rules.empty() && has_request ? Prompt::Kind::correction : prompt.kind;
  }
  if (prompt.opens_task && goal != nullptr && !digest.has_open_ends()) {
    digest.plan.clear();
    digest.approach.clear();
    digest.next_step.clear();
    std::erase_if(digest.files, [&](const EditedFile& file) { return file.step <= digest.clean_step; });
    digest.dropped_files = 0;
  }

  for (const std::string& rule : rules) {
    std::erase_if(digest.constraints, [&](const Constraint& known) { return known.text == rule; });
    digest.constraints.push_back({rule, digest.step});
  }
  const auto repeated = std::ranges::find_if(digest.prompts, [&](const Prompt& known) {
    return known.text == prompt.text && known.answers == prompt.answers;
  });
  if (repeated != digest.prompts.end() && &*repeated == goal) {
    return;
  }
  if (repeated != digest.prompts.end()) {
    digest.prompts.erase(repeated);
  }
  digest.prompts.push_back(std::move(prompt));
  bound_trail(digest);
}

}  // namespace rch
