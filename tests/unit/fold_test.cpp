#include "shared/digest/fold.hpp"

#include "tests/unit/support.hpp"

namespace rch::fold_test {
namespace {

struct Folding {
  Workspace workspace{.root = "/absent/repo"};
  Digest digest;
  Fold fold{digest, workspace};
};

constexpr std::string_view k_pytest_failure = "FAILED tests/a.py::test_x - assert 1 == 2\n1 failed in 0.1s\n";

TEST_CASE_METHOD(Folding, "only a run that covers a failure settles it") {
  fold.command("pytest tests/a.py", true, k_pytest_failure);
  fold.command("pytest tests/b.py", false, "1 passed in 0.1s");
  fold.command("pytest", true, "bash: pytest: command not found");
  CHECK(digest.has_failing_check());
  fold.command("python -m pytest -q", false, "2 passed in 0.1s");
  CHECK_FALSE(digest.has_failing_check());
}

TEST_CASE_METHOD(Folding, "a pipe hides no failure, and an older run undoes no newer one") {
  fold.at(200);
  fold.command("pytest | tail", false, k_pytest_failure);
  fold.at(100);
  fold.command("pytest", false, "2 passed in 0.1s");
  CHECK(digest.has_failing_check());
}

TEST_CASE_METHOD(Folding, "a failed edit is taken back, and a commit finishes the rest") {
  fold.edit("/absent/repo/src/../a.c");
  fold.begin_call("1", OpenCall::Kind::edit, "b.c");
  CHECK(digest.files.size() == 2);
  fold.end_call("1", true);
  REQUIRE(digest.files.size() == 1);
  CHECK(digest.files[0].path == "a.c");
  CHECK(digest.is_unfinished());
  fold.command("git commit -am done", false, "");
  CHECK_FALSE(digest.is_unfinished());
}

TEST_CASE_METHOD(Folding, "a subagent's edits count, and its words do not") {
  fold.from_subagent(true);
  fold.prompt("Search the code for callers");
  fold.reply("Found them.");
  fold.edit("a.c");
  fold.finish();
  CHECK(digest.prompts.empty());
  CHECK(digest.reply.empty());
  CHECK(digest.files.size() == 1);
}

TEST_CASE_METHOD(Folding, "a long plan keeps the item in progress") {
  std::vector<PlanItem> items(100, {"later"});
  items[90] = {"now", PlanItem::Status::active};
  fold.plan(items);
  fold.finish();
  CHECK(digest.plan.size() == k_limits.plan_items);
  CHECK(digest.next() == "now");
}

}  // namespace
}  // namespace rch::fold_test
