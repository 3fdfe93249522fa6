// What people wrote in specs/README.md and AGENTS.md, as short lines for a brief.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "shared/route/workspace.hpp"
#include "shared/util/markdown.hpp"

namespace rch {

inline constexpr std::string_view k_rules_block_start = "<!-- repo-context-hooks:start -->";
inline constexpr std::string_view k_rules_block_end = "<!-- repo-context-hooks:end -->";

struct MemorySection {
  std::string_view heading;
  std::string_view label;    // What a brief calls it.
  bool is_rule;              // A subagent gets it too.
  bool grows_at_end;         // The last items are the newest, so those are kept.
  bool lists_tasks = false;  // A ticked item is done, and is left out.
};

// In the brief's order of priority.
inline constexpr std::array k_memory_sections{
    MemorySection{"Architecture and Design Constraints", "Project constraints", true, false},
    MemorySection{"Design Decisions", "Decisions", false, true},
    MemorySection{"Open Issues and Next Work", "Next work", false, false, true},
    MemorySection{"What Failed or Was Reverted", "Dead ends", false, true},
    MemorySection{"How To Work in This Repo", "How to work here", true, false},
    MemorySection{"What Worked", "What worked", false, true},
};

struct Excerpt {
  Strings lines;
  int64_t left_out = 0;

  static void members(auto& self, auto&& visit) {
    visit("lines", self.lines);
    visit("left_out", self.left_out);
  }
};

// Our own placeholders are comments. These are how the Python tool's begin, and what people leave in an empty section.
inline bool is_placeholder(std::string_view text) {
  return starts_with_any(text, {"Document hard constraints: security", "Explicitly call out non-goals so",
                                "Record decisions with short rationale", "Keep this as the canonical ADR-lite",
                                "Capture patterns that produced", "Capture dead ends, regressions",
                                "List open issues, next priority", "Keep this section actionable and",
                                "Read `README.md` first for user-facing", "Read this `specs/README.md` before",
                                "Update this file before `compact`"}) ||
         (text.size() < 16 && is_any(slug(text, 16), {"todo", "tbd", "none", "none-yet", "n-a", "nothing-yet"})) ||
         is_any(text, {"...", "…", "-"});
}

// One line for each item or paragraph of `blocks`. A subheading leads the line after it; nested items join their own.
inline Excerpt excerpt(std::span<const markdown::Block> blocks, const Workspace& workspace, size_t most, bool from_end,
                       bool drops_ticked = false) {
  Strings lines;
  std::string lead;
  bool skipping = false;
  for (const markdown::Block& block : blocks) {
    const bool nested = block.level > (block.kind == markdown::Kind::item ? 1U : 0U);
    if (block.kind == markdown::Kind::heading) {
      lead = block.text + ": ";
    } else if (block.kind == markdown::Kind::html || (nested && skipping)) {
      continue;
    } else if (nested && !lines.empty()) {
      lines.back() += (lines.back().ends_with(':') ? " " : "; ") + block.text;
    } else if (skipping = (block.task == 'x' && drops_ticked) || is_placeholder(block.text); !skipping) {
      lines.push_back(std::exchange(lead, {}) + block.text);
    }
  }
  const size_t kept = std::min(lines.size(), most);
  Excerpt out{.left_out = static_cast<int64_t>(lines.size() - kept)};
  for (const std::string& line : std::span(lines).subspan(from_end ? lines.size() - kept : 0, kept)) {
    out.lines.push_back(workspace.clean_line(line, k_limits.line_bytes));
  }
  return out;
}

// One excerpt for each of k_memory_sections.
inline std::vector<Excerpt> read_memory(std::string_view document, const Workspace& workspace) {
  const std::vector<markdown::Block> blocks = markdown::outline(document);
  const auto is_contract_heading = [](const markdown::Block& block) {
    const auto titles = [&](std::string_view title) { return markdown::is_titled(block, title); };
    return std::ranges::any_of(k_memory_sections, titles, &MemorySection::heading) ||
           std::ranges::any_of(Words{"Built So Far", "Session Checkpoints", "Session Log", "Repo Context Index"},
                               titles);
  };
  std::vector<Excerpt> excerpts;
  for (const MemorySection& section : k_memory_sections) {
    std::vector<markdown::Block> under;
    unsigned level = 0;  // Of the section's heading, while inside it. A file may have that heading twice.
    for (const markdown::Block& block : blocks) {
      if (markdown::is_titled(block, section.heading)) {
        level = block.level;
      } else if (level > 0 && block.kind == markdown::Kind::heading &&
                 (block.level <= level || is_contract_heading(block))) {
        level = 0;
      } else if (level > 0) {
        under.push_back(block);
      }
    }
    excerpts.push_back(excerpt(under, workspace, k_limits.section_items, section.grows_at_end, section.lists_tasks));
  }
  return excerpts;
}

// AGENTS.md without its title and our own block.
inline Excerpt read_rules(std::string_view document, const Workspace& workspace) {
  std::vector<markdown::Block> blocks = markdown::outline(document);
  const size_t start = document.find(k_rules_block_start);
  const size_t end = document.find(k_rules_block_end, start);
  std::erase_if(blocks, [&](const markdown::Block& block) {
    return (end != k_npos && block.begin >= start && block.begin <= end) ||
           (block.kind == markdown::Kind::heading && block.level == 1);
  });
  return excerpt(blocks, workspace, 4 * k_limits.section_items, false);
}

}  // namespace rch
