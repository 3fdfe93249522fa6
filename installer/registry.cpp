// The list of commands. Each is one file in installer/commands/.
#include "installer/commands/commands.hpp"

namespace rch {

std::vector<Command> all_commands() {
  return {
      // One a line; --help keeps this order within each group.
      init_command(),  //
      brief_command(),
      checkpoint_command(),
      handoff_command(),
  };
}

}  // namespace rch
