#include "installer/os.hpp"

#include <sys/stat.h>
#include <sys/utsname.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "shared/os/write.hpp"

namespace rch::os {
namespace {

// Follows no link.
void remove_tree(const std::string& location) {
  if (!link_info(location).value_or(FileInfo()).is_folder()) {
    std::ignore = remove_file(location);
    return;
  }
  for (const std::string& name : list(location)) {
    remove_tree(path::join(location, name));
  }
  remove_empty_folder(location);
}

}  // namespace

std::string own_program() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> found{};
  auto size = static_cast<uint32_t>(found.size());
  const std::string program = ::_NSGetExecutablePath(found.data(), &size) == 0 ? found.data() : "";
#else
  const std::string program = read_link("/proc/self/exe");
#endif
  if (program.empty()) {
    throw Failure("cannot tell where this program is installed");
  }
  return resolve(program);
}

std::string system_name() {
  utsname system{};
  ::uname(&system);
  return format("{} {}", system.sysname, system.machine);
}

TighterUmask::TighterUmask(unsigned bits) : before_(::umask(0777)) { ::umask(static_cast<mode_t>(before_ | bits)); }

TighterUmask::~TighterUmask() { ::umask(static_cast<mode_t>(before_)); }

ScratchFolder::ScratchFolder(const std::string& parent) : path_(path::join(parent, "repo-context-hooks-XXXXXX")) {
  if (::mkdtemp(path_.data()) == nullptr) {
    throw Failure(errno_error("cannot make a scratch folder in " + parent).message);
  }
  path_ = resolve(path_);
}

ScratchFolder::~ScratchFolder() { remove_tree(path_); }

}  // namespace rch::os
