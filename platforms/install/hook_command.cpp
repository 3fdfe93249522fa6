#include "platforms/install/hook_command.hpp"

#include "shared/base/path.hpp"
#include "support/own_program.hpp"

namespace rch {
namespace {

// Each of these ends a quoted text in PowerShell, unless it is doubled.
constexpr std::array<std::string_view, 5> k_powershell_quotes{"'", "‘", "’", "‚", "‛"};

// The words of a simple command. None if it has an operator, a substitution or an open quote.
Strings simple_command_words(std::string_view command) {
  Strings words(1);
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const std::string_view rest = command.substr(i);
    const char c = rest.front();
    if (quote != '\'' && starts_with_any(rest, {"`", "$("})) {
      return {};
    }
    if (c == '\\' && quote != '\'' && rest.size() > 1) {
      words.back() += command[++i];
    } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && contains(";|&<>()\n", rest.substr(0, 1))) {
      return {};
    } else if (quote == 0 && is_space(c)) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return quote == 0 ? words : Strings();
}

bool sets_environment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return word == "env" || (name != word && std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_'; }));
}

Strings words_on_windows(std::string_view command) {
  if (path::is_absolute(command) && command.find(".exe") == command.size() - 4) {
    return {path::from_windows(command)};
  }
  if (!consume(command, "& ")) {
    return simple_command_words(command);
  }
  std::string as_posix(command);
  for (const std::string_view quote : k_powershell_quotes) {
    as_posix = replace_all(as_posix, format("{0}{0}", quote), quote == "'" ? R"('\'')" : quote);
  }
  return simple_command_words(as_posix);
}

// To PowerShell a quoted path is only text, unless & runs it.
std::string quoted_program(const std::string& program, Shell shell) {
  const std::string word = word_for(shell, program);
  return shell == Shell::powershell && word != program ? "& " + word : word;
}

}  // namespace

// A plain path with slashes means the same to every shell, so it is left bare.
std::string word_for(Shell shell, std::string text) {
  if (shell == Shell::posix) {
    return path::shell_word(text);
  }
  if (shell == Shell::cmd) {
    return format("\"{}\"", text);
  }
  if (shell == Shell::none || (path::shell_word(text) == text && !contains_any(text, {",", "="}))) {
    return text;
  }
  for (const std::string_view quote : k_powershell_quotes) {
    text = replace_all(text, quote, format("{0}{0}", quote));
  }
  return format("'{}'", text);
}

std::string HookCommand::line(Shell shell) const {
  Strings words{quoted_program(program, shell)};
  if (shell != Shell::none) {
    std::ranges::transform(arguments, std::back_inserter(words), path::shell_word);
  }
  return join(words, " ");
}

std::optional<HookCommand> HookCommand::parse(std::string_view command) {
  const Strings words = k_windows ? words_on_windows(trim(command)) : simple_command_words(trim(command));
  const auto program = std::ranges::find_if_not(words, sets_environment);
  if (program == words.end() || !path::parent(*program).ends_with(k_hooks_folder)) {
    return std::nullopt;
  }
  return HookCommand{*program, {program + 1, words.end()}};
}

std::string HookCommand::located(const std::string& home) const {
  std::string_view rest = program;
  return consume(rest, "~/") || consume(rest, "$HOME/") || consume(rest, "${HOME}/") ? path::join(home, rest) : program;
}

}  // namespace rch
