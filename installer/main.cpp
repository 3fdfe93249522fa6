// Parses the command line into one command and its arguments, runs it, and reports how it ended.
#include <CLI/CLI.hpp>
#include <exception>
#include <span>

#include "installer/command.hpp"
#include "installer/help.hpp"

namespace rch {
namespace {

void declare_option(CLI::App& parser, const Option& option) {
  CLI::Option* const declared = option.value.empty() ? parser.add_flag(option.name) : parser.add_option(option.name);
  if (option.value.empty()) {
    declared->disable_flag_override();
  } else if (option.repeats) {
    declared->expected(1, -1)->allow_extra_args(option.is_positional())->take_all();
  }
  declared->required(option.required);
  if (!option.excludes.empty()) {
    declared->excludes(parser.get_option(option.excludes));
  }
}

void declare_commands(CLI::App& parent, const std::vector<Command>& commands) {
  parent.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App& parser = *parent.add_subcommand(command.name);
    for (const Option& option : command.options) {
      declare_option(parser, option);
    }
    declare_commands(parser, command.verbs);
  }
}

// The commands that the command line named, outermost first, with the parser of each.
struct Selection {
  std::vector<std::pair<const Command*, const CLI::App*>> chain;
  std::string invocation{k_product};

  Selection(const CLI::App& root, const std::vector<Command>& commands) {
    const std::vector<Command>* choices = &commands;
    for (const CLI::App* parser = &root; !parser->get_subcommands().empty();) {
      parser = parser->get_subcommands().front();
      const Command& command = *std::ranges::find(*choices, parser->get_name(), &Command::name);
      chain.emplace_back(&command, parser);
      invocation += " " + command.name;
      choices = &command.verbs;
    }
  }

  Arguments arguments() const {
    Arguments arguments;
    for (const auto& [command, parser] : chain) {
      for (const Option& option : command->options) {
        const Strings& values = parser->get_option(option.key())->results();
        for (const std::string& value : values) {
          if (!option.choices.empty() && std::ranges::find(option.choices, value) == option.choices.end()) {
            throw UsageError(format("{}: '{}' is not one of {}", option.key(), value, join(option.choices, ", ")));
          }
        }
        if (!values.empty()) {
          arguments.set(option.key(), values);
        }
      }
    }
    return arguments;
  }
};

void print_failure(std::string_view message, bool as_json) {
  if (as_json) {
    print_json(json::Writer(true).open('{').field("error", message).field("ok", false).close());
  } else {
    os::print_error(format("error: {}\n", printable(message)));
  }
}

int run_command_line(Context& context, std::span<char*> words) {
  const std::vector<Command> commands = all_commands();
  CLI::App parser;
  parser.fallthrough();
  parser.set_version_flag("--version", version_text());
  const CLI::Option* const debug = parser.add_flag("--debug");
  declare_commands(parser, commands);

  const auto help = [&] {
    const Selection selected(parser, commands);
    return selected.chain.empty() ? program_help(commands)
                                  : command_help(*selected.chain.back().first, selected.invocation);
  };
  const bool as_json = std::ranges::any_of(words, [](std::string_view word) { return word == "--json"; });
  const auto usage_error = [&](std::string_view message) {
    print_failure(message, as_json);
    os::print_error(format("See `{} --help`.\n", Selection(parser, commands).invocation));
    return k_exit_usage;
  };
  try {
    parser.parse(static_cast<int>(words.size()), words.data());
    const Selection selected(parser, commands);
    if (selected.chain.empty() || !selected.chain.back().first->run) {
      os::print_error(help());
      return k_exit_usage;
    }
    if (debug->count() > 0) {
      os::print_error(
          format("{}\nsettings: {}\nstate: {}\n", version_text(), context.user_config(), context.user_state()));
    }
    return selected.chain.back().first->run(context, selected.arguments());
  } catch (const CLI::CallForHelp&) {
    os::print(help());
  } catch (const CLI::CallForVersion&) {
    os::print(version_text() + "\n");
  } catch (const CLI::ParseError& error) {
    return usage_error(error.what());
  } catch (const UsageError& error) {
    return usage_error(error.what());
  } catch (const std::exception& error) {
    print_failure(error.what(), as_json);
    return k_exit_failed;
  }
  return k_exit_ok;
}

}  // namespace
}  // namespace rch

int main(int argc, char** argv) {
  try {
    rch::os::ignore_write_signals();
    rch::Context context = rch::Context::of_process(rch::k_limits.command_budget);
    const int exit_code = rch::run_command_line(context, {argv, static_cast<size_t>(argc)});
    for (const std::string& problem : context.problems) {
      rch::os::print_error(rch::format("warning: {}\n", rch::printable(problem)));
    }
    return exit_code;
  } catch (const std::exception& error) {
    rch::os::print_error(error.what());
    return rch::k_exit_failed;
  }
}
