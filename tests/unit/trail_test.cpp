#include "shared/digest/trail.hpp"

#include "tests/unit/support.hpp"

namespace rch::trail_test {
namespace {

void say(Digest& digest, std::string_view text, std::string_view anchor = {}) {
  ++digest.step;
  add_to_trail(digest, text, {.anchor = anchor});
}

TEST_CASE("the goal and the first rule outlast any number of prompts") {
  Digest digest;
  say(digest, "Add retries to the uploader. Never touch the schema.");
  for (int i = 0; i < 100; ++i) {
    say(digest, format("Handle status code {0} in the client as well. Do not log header {0}.", i));
  }
  CHECK(digest.goal()->text.starts_with("Add retries"));
  CHECK(contains(digest.latest_request()->text, "code 99"));
  CHECK(digest.prompts.size() == k_limits.prompts);
  CHECK(digest.dropped_prompts == 101 - static_cast<int64_t>(k_limits.prompts));
  CHECK(digest.constraints.size() == k_limits.constraints);
  CHECK(digest.constraints.front().text == "Never touch the schema.");
}

TEST_CASE("\"continue\" is no goal, and a question gives way to a request") {
  Digest digest;
  say(digest, "continue");
  CHECK(digest.continues);
  CHECK_FALSE(digest.prompts[0].opens_task);
  say(digest, "How does the uploader work?");
  say(digest, "Add retries to the uploader today");
  CHECK(digest.goal()->text == "Add retries to the uploader today");
}

TEST_CASE("a rewind forgets the abandoned prompts and their rules") {
  Digest digest;
  say(digest, "Add retries to the uploader", "a");
  say(digest, "Never use a thread for this", "b");
  REQUIRE(digest.constraints.size() == 1);
  CHECK_FALSE(rewind_trail(digest, "c"));
  CHECK(rewind_trail(digest, "b"));
  CHECK(digest.prompts.size() == 1);
  CHECK(digest.constraints.empty());
}

}  // namespace
}  // namespace rch::trail_test
