// The files that `init` sets up in a repository, as edits that only ever add.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shared/route/workspace.hpp"

namespace rch {

struct ContractFile {
  std::string name;  // From the root.
  std::string lack;  // What is wrong while `complete` would change it.
  std::function<void(TextFile&)> complete;
};

std::vector<ContractFile> contract_files(const Workspace& workspace);

}  // namespace rch
