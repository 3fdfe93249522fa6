// Each function describes the command in the file of the same name. installer/registry.cpp lists them.
#pragma once

#include "installer/command.hpp"

namespace rch {

Command install_command();
Command uninstall_command();
Command init_command();
Command brief_command();
Command checkpoint_command();
Command handoff_command();
Command doctor_command();
Command verify_command();
Command platforms_command();
Command recommend_command();

}  // namespace rch
