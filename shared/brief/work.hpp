// The part of a brief that tells of one piece of work.
#pragma once

#include <string>

#include "shared/brief/composer.hpp"
#include "shared/digest/prose.hpp"
#include "shared/entry/handoff.hpp"

namespace rch::brief {

inline std::string bullet(std::string_view text, size_t most) {
  return format("- {}\n", markdown::inert_block(text.size() <= most ? text : cut_line(text, most)));
}

// The user's rules, newest first, but for those that `shown` already holds.
inline Section constraints(const Digest& digest, const Composer& composer, std::string_view shown) {
  Section section{"### Constraints the user stated\n",
                  "constraint",
                  {},
                  composer.scaled(8, 2),
                  static_cast<size_t>(digest.dropped_constraints)};
  for (size_t i = digest.constraints.size(); i-- > 0;) {
    if (const std::string& text = digest.constraints[i].text; !contains(shown, markdown::inert(text))) {
      section.items.push_back(bullet(text, composer.scaled(k_limits.line_bytes, 140)));
      section.places.push_back(i);
    }
  }
  return section;
}

namespace detail {

// What the user said beside the goal and the latest request, newest first.
inline Section trail(const Digest& digest, const Composer& composer, std::string_view shown, bool before_goal) {
  Section section{before_goal ? "### Earlier requests\n" : "### What the user said since, in order\n",
                  before_goal ? "earlier prompt" : "prompt",
                  {},
                  before_goal ? 0 : composer.scaled(5, 1),
                  before_goal ? 0 : static_cast<size_t>(digest.dropped_prompts)};
  // A constraint is often the whole prompt but for a leading "no," or "also".
  const auto is_shown = [&](std::string_view text) {
    return !prose::is_short(text) && contains(shown, markdown::inert(text.substr(6)));
  };
  for (size_t i = digest.prompts.size(); i-- > 0;) {
    const Prompt& prompt = digest.prompts[i];
    const bool is_last = i + 1 == digest.prompts.size();
    if (&prompt == digest.goal() || &prompt == digest.latest_request() || (&prompt < digest.goal()) != before_goal ||
        is_shown(prompt.text) ||
        (prompt.kind == Prompt::Kind::remark && prompt.answers.empty() &&
         (before_goal || (!is_last && prose::is_continuation(prompt.text))))) {
      continue;
    }
    const size_t most = before_goal ? k_limits.title_bytes : composer.scaled(k_limits.trail_prompt_bytes, 120);
    const std::string words = cut_middle(one_line(prompt.text), most);
    section.items.push_back(
        bullet(prompt.answers.empty() ? words : format("\"{}\" in answer to: {}", words, cut(prompt.answers, most)),
               3 * most));
    section.places.push_back(i);
  }
  return section;
}

// Open items come first; finished ones only if there is room.
inline Section plan(const Digest& digest, const Composer& composer) {
  Section section{digest.plan_inherited ? "### Plan, as an earlier session left it\n" : "### Plan\n",
                  "plan item",
                  {},
                  0,
                  static_cast<size_t>(digest.dropped_plan_items)};
  using enum PlanItem::Status;
  for (const PlanItem::Status status : {active, open, done}) {
    for (size_t i = 0; digest.current_plan_item() != nullptr && i < digest.plan.size(); ++i) {
      if (digest.plan[i].status == status) {
        section.items.push_back(handoff::plan_line(digest.plan[i], composer.scaled(200, 100)));
        section.places.push_back(i);
        section.first += status == done ? 0 : 1;
      }
    }
  }
  section.first = std::min(section.first, composer.scaled(8, 2));
  return section;
}

inline Section checks(const Digest& digest, const Composer& composer) {
  Section section{"### Checks that still fail\n", "failing check", {}, composer.scaled(2, 1)};
  for (size_t i = digest.checks.size(); i-- > 0;) {
    if (digest.checks[i].failing) {
      section.items.push_back(handoff::check_lines(digest, digest.checks[i], composer.scaled(200, 100)));
    }
  }
  return section;
}

inline Section files(const Digest& digest, const Composer& composer) {
  Section section{format("### Files edited{}\n", digest.has_uncommitted_edits() ? "" : " and committed"),
                  "file",
                  {},
                  composer.scaled(12, 3),
                  static_cast<size_t>(digest.dropped_files)};
  for (size_t i = digest.files.size(); i-- > 0;) {
    const EditedFile& file = digest.files[i];
    section.items.push_back(format("- {}\n", markdown::code(file.path)));
  }
  return section;
}

inline Section stopping_point(const Digest& digest, const Composer& composer) {
  Section section{"### Where the agent stopped\n", "line on where it stopped", {}, composer.scaled(3, 0)};
  // A reply that is little more than its next step has been shown already.
  if (!digest.reply.empty() && (digest.next_step.empty() || digest.reply.size() > digest.next_step.size() + 16 ||
                                !contains(digest.reply, digest.next_step))) {
    section.items.push_back(
        markdown::quote(cut_middle(digest.reply, composer.scaled(digest.next().empty() ? 560 : 900, 240))));
    section.first = std::max<size_t>(section.first, digest.next_step.empty() ? 1 : 0);
  }
  if (digest.mid_turn) {
    const auto running = std::ranges::find_if(digest.open_calls, &OpenCall::is_command);
    const bool unanswered = !digest.prompts.empty() && digest.prompts.back().step > digest.reply_step;
    section.items.push_back(format("{}It was in mid-turn{}{}.\n", section.items.empty() ? "" : "\n",
                                   unanswered ? ", with the user's last message unanswered" : "",
                                   running != digest.open_calls.end()
                                       ? ", running " + markdown::code(cut_line(running->subject, k_limits.title_bytes))
                                       : ""));
  }
  if (digest.behind) {
    section.items.emplace_back("Its transcript is too long to have been read to the end yet.\n");
  }
  return section;
}

}  // namespace detail

// Adds the goal and the next step, within the first 2,000 bytes, then the rest by priority. `checkpoint` is the
// section that follows the user's words.
inline void add_work(Composer& composer, const Digest& digest, const std::string& heading, std::string_view next,
                     Section checkpoint) {
  Section lead{heading, "part of the goal", {}, 3};
  Section rest{"### The request, continued\n", "line of the request", {}, composer.scaled(6, 0)};
  const Prompt* const latest = digest.latest_request();
  const auto add_request = [&](std::string_view label, const Prompt* prompt, size_t most) {
    if (prompt == nullptr) {
      return;
    }
    // An outline goes on further down; any other loses its middle.
    std::string_view text = prompt->text;
    const size_t line_end = text.size() > most ? text.rfind("\n- ", most) : k_npos;
    if (line_end != k_npos && line_end > most / 3) {
      for (const std::string_view line : split(text.substr(line_end + 1), '\n')) {
        rest.items.push_back(markdown::quote(line));
      }
      text = text.substr(0, line_end);
    }
    std::string quoted = markdown::quote(cut_middle(text, most));
    if (quoted.size() > most + (most / 8)) {
      quoted = format("> {}\n", cut_middle(markdown::inert_block(text), most));
    }
    lead.items.push_back(format("{}:\n{}\n", label, quoted));
  };
  add_request("Goal", digest.goal(), latest != nullptr ? composer.scaled(580, 220) : composer.scaled(1050, 340));
  add_request("Latest request", latest, composer.scaled(450, 160));
  std::erase(rest.items, "");
  if (!next.empty()) {
    std::ignore = consume(next, "Next, ") || consume(next, "Next ");
    lead.items.push_back(
        format("Next step: {}\n", cut(markdown::inert(next), composer.scaled(k_limits.line_bytes, 180))));
  } else if (!lead.items.empty()) {
    lead.items.back().pop_back();
  } else {
    lead.items.emplace_back("No request was recorded.\n");
  }
  std::string shown = join(lead.items, "");
  Section rules = constraints(digest, composer, shown);
  shown += join(rules.items, "");
  composer.add(std::move(lead));
  // With no next step to show, the last reply has to stand in for one.
  Section stopped = detail::stopping_point(digest, composer);
  if (next.empty()) {
    composer.add(std::exchange(stopped, {}));
  }
  composer.add(std::move(rules));
  composer.add(detail::trail(digest, composer, shown, false));
  composer.add(std::move(stopped));
  composer.add(detail::checks(digest, composer));
  composer.add(detail::plan(digest, composer));
  composer.add(detail::files(digest, composer));
  composer.add(std::move(checkpoint));
  composer.add(std::move(rest));
  if (!digest.approach.empty()) {
    composer.add({"### The plan that the user approved\n",
                  "approved plan",
                  {markdown::quote(digest.approach)},
                  composer.scaled(1, 0)});
  }
}

// What is worth its room only after everything else.
inline void add_background(Composer& composer, const Digest& digest, bool with_summary) {
  composer.add(detail::trail(digest, composer, {}, true));
  if (with_summary && !digest.summary.empty()) {
    composer.add({"### The host's summary at its last compaction\n", "summary", {markdown::quote(digest.summary)}, 0});
  }
}

}  // namespace rch::brief
