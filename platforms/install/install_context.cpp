#include "platforms/install/install_context.hpp"

#include "support/own_program.hpp"

namespace rch {

std::string InstallContext::folder(std::string_view variable, std::string_view below_home) const {
  const std::string_view value = context.env(variable);
  if (!value.empty() && !path::is_absolute(value)) {
    throw Failure(format("{} is '{}'; set it to an absolute path", variable, value));
  }
  std::string found = context.folder(variable, below_home);
  if (found.empty()) {
    throw Failure("HOME is not set to an absolute path");
  }
  return found;
}

std::string InstallContext::hook_path(std::string_view hook) const {
  return path::normal(install_prefix_of(program) + hook_file(hook));
}

HookCommand InstallContext::hook(std::string_view name, std::string_view host) const {
  HookCommand command{hook_path(name), host.empty() ? Strings() : Strings{"--host", std::string(host)}};
  if (k_windows && choices.contains("--no-telemetry")) {
    command.arguments.emplace_back("--no-telemetry");
  }
  return command;
}

// Hosts tie an approval to the command's text, so it must stay as released.
std::string InstallContext::hook_command(std::string_view name, std::string_view host, Shell on_windows) const {
  const bool sets_variable = !k_windows && choices.contains("--no-telemetry");
  return (sets_variable ? "env REPO_CONTEXT_HOOKS_TELEMETRY=0 " : "") +
         hook(name, host).line(k_windows ? on_windows : Shell::posix);
}

}  // namespace rch
