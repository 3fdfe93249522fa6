// Picks the lines of a check's output that say what failed. Exit codes are often lost in a pipe, so this also decides
// whether it failed at all.
#pragma once

#include "shared/digest/output_line.hpp"

namespace rch {
namespace output {

inline constexpr size_t k_failure_lines = 4;
// Only this much of a line is read; what a line says is in its start.
inline constexpr size_t k_line_window = 400;

struct Line {
  std::string_view text;
  Says says = Says::nothing;
  bool chosen = false;
};

inline std::vector<Line> read_lines(std::string_view output) {
  std::vector<Line> lines;
  std::string_view previous;
  while (!output.empty()) {
    const std::string_view text = trim(take_until(output, '\n'));
    if (text.empty()) {
      continue;
    }
    Says says = read_line(text.substr(0, k_line_window));
    if (says == Says::nothing && fits(previous, "thread '*panicked at") && previous.ends_with(':')) {
      says = Says::error;  // Rust prints a panic's message under its place.
    }
    if (says == Says::error && fits(text, "thread '*panicked at") && text.ends_with(':')) {
      says = Says::place;
    }
    // ESLint names a file above its findings, and ruff states a finding above its place.
    const bool under_file = says == Says::diagnostic && is_digit(text.front()) && !contains(previous, " ");
    const bool under_rule = text.starts_with("--> ") && is_upper(char_at(previous, 0)) &&
                            fits(previous.substr(skip_while(previous, 0, is_upper)), "# ");
    if (!lines.empty() && lines.back().says == Says::nothing && (under_file || under_rule)) {
      lines.back().says = under_file ? Says::heading : Says::diagnostic;
    }
    if (says == Says::place && text.starts_with("--> ") && previous.starts_with("warning")) {
      says = Says::nothing;
    }
    // In a Python traceback the last frame is the one that matters.
    if (says == Says::place && text.starts_with("File \"")) {
      for (size_t back = 1; back <= std::min<size_t>(3, lines.size()); ++back) {
        if (Line& frame = lines[lines.size() - back]; frame.text.starts_with("File \"")) {
          frame.says = Says::nothing;
        }
      }
    }
    lines.push_back({text, says});
    previous = text;
  }
  return lines;
}

// Forgets the errors that a passing summary follows, which tests logged on purpose. Returns whether any failure is
// left.
inline bool keep_real_failures(std::vector<Line>& lines) {
  const auto proves = [](const Line& line) {
    return line.says == Says::test || line.says == Says::failed || line.says == Says::diagnostic;
  };
  if (std::ranges::any_of(lines, proves)) {
    return true;
  }
  size_t start = lines.size();
  while (start > 0 && lines[start - 1].says != Says::passed) {
    --start;
  }
  lines.erase(lines.begin(), lines.begin() + static_cast<ptrdiff_t>(start));
  return std::ranges::any_of(lines, [](const Line& line) { return line.says == Says::error; });
}

class Chooser {
 public:
  explicit Chooser(std::vector<Line>& lines) : lines_(lines) {}

  // Chooses the first new line of this kind from `start` on, or failing that the nearest before. Returns its index.
  size_t choose(Says says, size_t start = 0) {
    start = start == k_npos ? 0 : start;
    for (size_t step = 0; step < lines_.size() && chosen_.size() < k_failure_lines; ++step) {
      const size_t at = start + step < lines_.size() ? start + step : lines_.size() - 1 - step;
      Line& line = lines_[at];
      if (line.says == says && std::ranges::find(chosen_, line.text) == chosen_.end()) {
        line.chosen = true;
        chosen_.push_back(line.text);
        return at;
      }
    }
    return k_npos;
  }

 private:
  std::vector<Line>& lines_;
  std::vector<std::string_view> chosen_;
};

}  // namespace output

// At most four whole, trimmed lines in the order of the output; none if the output shows no failure.
inline Strings failure_lines(std::string_view text) {
  using output::Says;
  std::vector<output::Line> lines = output::read_lines(text);
  if (!output::keep_real_failures(lines)) {
    return {};
  }
  output::Chooser chooser(lines);
  // The first failure's name, cause and place come first; further failures and the tally fill what room is left.
  const size_t diagnostic = chooser.choose(Says::diagnostic);
  size_t name = chooser.choose(Says::test);
  if (name == k_npos || lines[name].text.starts_with("FAIL ")) {
    name = std::min(name, chooser.choose(Says::heading));
  }
  if (diagnostic != k_npos) {
    if (diagnostic + 1 < lines.size() && lines[diagnostic + 1].text.starts_with("--> ")) {
      chooser.choose(Says::place, diagnostic);
    }
    chooser.choose(Says::diagnostic);
    chooser.choose(Says::diagnostic);
  } else {
    const auto first = std::ranges::find_if(
        lines, [](const output::Line& line) { return line.says == Says::test || line.says == Says::heading; });
    const size_t start = first == lines.end() ? 0 : static_cast<size_t>(first - lines.begin());
    const size_t error = chooser.choose(Says::error, start);
    if (error == k_npos) {
      chooser.choose(Says::detail, start);
      chooser.choose(Says::detail, start);
    }
    chooser.choose(Says::place, start);
  }
  for (const Says says : {Says::test, Says::failed, Says::test, Says::diagnostic}) {
    chooser.choose(says);
  }
  Strings chosen;
  for (const output::Line& line : lines) {
    if (line.chosen) {
      chosen.emplace_back(line.text);
    }
  }
  return chosen;
}

// The last two lines that say something, for a failure that failure_lines does not recognise.
inline Strings last_lines(std::string_view text) {
  Strings last;
  while (!text.empty() && last.size() < 2) {
    const size_t end = text.rfind('\n');
    const std::string_view line = trim(text.substr(end + 1));
    text = text.substr(0, end == k_npos ? 0 : end);
    const bool has_words = std::ranges::any_of(line, [](char c) { return is_alnum(c) || !is_ascii(c); });
    if (has_words && !output::fits_any(line,
                                       "Exit code #|exit status #|Node.js v|npm error A complete log|"
                                       "npm ERR! A complete log|info Visit |Shell cwd was reset")) {
      last.emplace(last.begin(), line);
    }
  }
  return last;
}

}  // namespace rch
