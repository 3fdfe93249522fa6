#include "shared/digest/prose.hpp"

#include "tests/unit/support.hpp"

namespace rch::prose_test {
namespace {

TEST_CASE("questions, requests and continuations are told apart") {
  CHECK(prose::is_question("ok, why does the cache miss"));
  CHECK_FALSE(prose::is_question("Can you fix the cache?"));
  CHECK(prose::is_continuation("Please pick up where we left off"));
  CHECK(prose::is_continuation("can you continue"));
  CHECK_FALSE(prose::is_continuation("Add a continue button"));
}

TEST_CASE("rules are found in prose, not in code or questions") {
  CHECK(prose::constraints("Fix it but keep the signature. Don’t push.\n```\nnever run this\n```\nMust we?", 6) ==
        Strings{"keep the signature.", "Don’t push."});
  CHECK(prose::constraints("I don't know why. Never mind that.", 6).empty());
}

TEST_CASE("a labelled next step wins over an intention") {
  CHECK(prose::next_step("I'll look at it.\n\n**Next steps:**\n1. Add a test\n2. Ship").text == "Add a test; Ship");
  CHECK(prose::next_step("Parsed. I will add the docs.").text == "I will add the docs.");
  CHECK(prose::next_step("Done. I will do more if you want.").text.empty());
}

TEST_CASE("a short answer is given its question and the option that it picks") {
  CHECK(prose::question_in("Which store?\n1. Redis\n2. SQLite", "option 2") == "Which store? 2. SQLite");
}

TEST_CASE("a condensed text fits, and a document keeps its outline") {
  const std::string filler = test::repeated("word ", 200);
  const std::string outline = prose::condense(format("# Plan\n{0}\n## One\n{0}\n## Two\n{0}", filler), 400);
  CHECK(outline.starts_with("Plan\n"));
  CHECK(contains(outline, "\n- Two: word"));
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const size_t most = random() % 200;
    const std::string text =
        test::random_text(random, {"\n## ", "\n\n", "\n- ", "\n```", "é", "中文 ", "word ", ":"}, 80);
    const std::string kept = prose::condense(text, most);
    REQUIRE(kept.size() <= most);
    REQUIRE(printable(kept) == kept);
  }
}

}  // namespace
}  // namespace rch::prose_test
