// Claude Code.
#pragma once

#include "shared/host.hpp"

namespace rch::claude {

const Host& host();

// Whether Claude loads AGENTS.md: it does not beside an instruction file of its own, unless that imports it.
bool loads_agents_md(const Workspace& workspace);

}  // namespace rch::claude
