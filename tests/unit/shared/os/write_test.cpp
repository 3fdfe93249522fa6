#include "shared/os/write.hpp"

#include "shared/os/identity.hpp"
#include "tests/unit/support.hpp"

namespace rch::write_test {
namespace {

TEST_CASE("a running program stays in place if what was to replace it cannot be moved") {
  const std::string program = os::own_path();
  CHECK_FALSE(os::rename(program + ".absent", program));
  CHECK(os::exists(program));
}

}  // namespace
}  // namespace rch::write_test
