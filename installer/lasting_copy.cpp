#include "installer/lasting_copy.hpp"

#include "installer/target.hpp"
#include "shared/os/scratch_folder.hpp"
#include "shared/project/guard.hpp"
#include "support/own_program.hpp"

namespace rch::lasting_copy {
namespace {

constexpr size_t k_largest_program = 256 * Limits::k_mib;

// Below the prefix. The command comes last, so that a copy with a new one is whole.
Strings program_files() {
  Strings files;
  std::ranges::transform(k_hook_names, std::back_inserter(files), hook_file);
  files.push_back(command_file());
  return files;
}

std::string own_bytes(const std::string& file) {
  const std::string source = install_prefix_of(own_program()) + file;
  os::Content bytes = os::read_file(source, k_largest_program).value();
  if (!bytes) {
    throw Failure(format("{}: it is missing; install the package again", source));
  }
  return std::move(*bytes);
}

// The plans too, since the receipt may have been lost.
Strings files_of_hosts(const InstallContext& install) {
  const InstallReceipt receipt = InstallReceipt::load(install.context);
  Strings files;
  for (const auto& [file, record] : receipt.files) {
    files.push_back(file);
  }
  for (const Platform& platform : all_platforms()) {
    const Target target = remembered_target(platform, install, receipt);
    std::ranges::transform(target.plan.edits, std::back_inserter(files), &FileEdit::path);
  }
  return files;
}

}  // namespace

std::string folder(const Context& context) {
  std::ignore = InstallReceipt::location(context);  // For its error.
  return path::join(context.folder("XDG_DATA_HOME", ".local/share"), "repo-context-hooks-npm");
}

// Only the npm package has this file: see packaging/Npm.cmake.
bool is_needed() { return os::exists(format("{}{}/from-npm", install_prefix_of(own_program()), k_hooks_folder)); }

// Resolved, as the copy will see itself.
std::string program_to_wire(const Context& context) {
  return is_needed() ? os::resolve(folder(context) + command_file()) : own_program();
}

bool refresh(const Context& context) {
  if (!is_needed()) {
    return false;
  }
  const os::TighterUmask mask(0022);
  const Guard guard = Guard::acquire(folder(context) + "/copy.lock", context.deadline, Guard::anywhere).value();
  bool changed = false;
  for (const std::string& file : program_files()) {
    const std::string copy = folder(context) + file;
    const os::Content before = os::read_file(copy, k_largest_program).value();
    changed = guard.write(copy, before, own_bytes(file), k_largest_program).value() != Change::none || changed;
    os::set_permissions(copy, 0755);
  }
  return changed;
}

Findings check(const Context& context) {
  const auto differs = [&](const std::string& file) {
    return os::read_or_empty(folder(context) + file, k_largest_program) != own_bytes(file);
  };
  if (!is_needed() || !os::exists(folder(context)) || std::ranges::none_of(program_files(), differs)) {
    return {};
  }
  return {{Finding::Level::warning, folder(context), "the programs that your agents run are not those of this package",
           format("run `{} install`", k_product)}};
}

bool remove_if_unused(const InstallContext& install) {
  const std::string copy = folder(install.context);
  // The folder's own name is the one part that no file's quoting changes. What cannot be read may name it.
  const std::string name = format("/{}/", path::name(os::resolve(copy)));
  const auto names_it = [&](const std::string& file) {
    const Result<os::Content> text = read_text(file, k_limits.document);
    return !text || contains(text->value_or(""), name);
  };
  if (!os::exists(copy) || std::ranges::any_of(files_of_hosts(install), names_it)) {
    return false;
  }
  os::remove_tree(copy);
  return !os::exists(copy);
}

}  // namespace rch::lasting_copy
