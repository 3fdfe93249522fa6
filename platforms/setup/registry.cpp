#include "platforms/claude/setup.hpp"
#include "platforms/setup/platform.hpp"

namespace rch {

const std::vector<Platform>& all_platforms() {
  static const std::vector<Platform> platforms{
      claude::platform(),  //
  };
  return platforms;
}

}  // namespace rch
