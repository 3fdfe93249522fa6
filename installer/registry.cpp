// The list of commands. Each is one file in installer/commands/.
#include "installer/commands/commands.hpp"

namespace rch {

std::vector<Command> all_commands() {
  return {
      // --help keeps this order within each group.
      install_command(),     //
      init_command(),        //
      doctor_command(),      //
      brief_command(),       //
      checkpoint_command(),  //
      handoff_command(),     //
      verify_command(),      //
      platforms_command(),   //
      recommend_command(),   //
      uninstall_command(),   //
  };
}

}  // namespace rch
