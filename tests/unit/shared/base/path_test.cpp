#include "shared/base/path.hpp"

#include "tests/unit/support.hpp"

namespace rch::path_test {
namespace {

TEST_CASE("paths are joined and taken apart") {
  CHECK(path::join("/a/", "b") == "/a/b");
  CHECK(path::join("/a", "/b") == "/b");
  CHECK(path::parent("/a") == "/");
  CHECK(path::parent("/").empty());
  CHECK(path::name("a/b.c") == "b.c");
  CHECK(path::normal("../a/./b//../c/") == "../a/c");
}

TEST_CASE("a normal absolute path has no dots and no empty parts") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::string normal = path::normal("/./" + test::random_text(random, {"/", ".", "..", "ab"}, 10));
    CAPTURE(normal);
    REQUIRE(path::normal(normal) == normal);
    REQUIRE((normal == "/" || !contains_any(normal + "/", {"//", "/./", "/../"})));
  }
}

TEST_CASE("a path of Windows has one spelling") {
  for (const char* given : {R"(C:\Users\me)", "c:/Users/me", R"(\\?\C:\Users\me)", "/c/Users/me", "/c:/Users/me"}) {
    CHECK(path::from_windows(given) == "C:/Users/me");
    CHECK(path::normal(given).starts_with("C:/") == k_windows);
  }
  CHECK(path::from_windows("/c") == "C:/");
  CHECK(path::from_windows(R"(\\?\UNC\server\share\a)") == "//server/share/a");
  CHECK(path::from_windows("/code/a") == "/code/a");
  CHECK(path::windows_spellings("C:/a") == Strings{R"(C:\a)", R"(C:\\a)", R"(c:\a)", R"(c:\\a)", "c:/a", "/c/a"});
}

TEST_CASE("a drive and a share are roots only on Windows") {
  CHECK(path::is_absolute("C:/a") == k_windows);
  CHECK_FALSE(path::is_absolute("C:a"));
  CHECK(path::parent("C:/a") == (k_windows ? "C:/" : "C:"));
  CHECK(path::parent("C:/").empty() == k_windows);
  CHECK(path::normal("C:/../a") == (k_windows ? "C:/a" : "a"));
  CHECK(path::normal("//server/share/../a") == (k_windows ? "//server/share/a" : "/server/a"));
  CHECK(path::normal("b/../c:/a") == (k_windows ? "./c:/a" : "c:/a"));
  CHECK(path::parent("//server/share").empty() == k_windows);
  CHECK(path::program_name("/bin/stop.exe") == (k_windows ? "stop" : "stop.exe"));
}

TEST_CASE("a neighbour with a longer name is not below a folder") {
  CHECK(path::below("/a", "/a/b").value_or("no") == "b");
  CHECK(path::below("/", "/a").value_or("no") == "a");
  CHECK(path::below("/a", "/a").value_or("no").empty());
  CHECK_FALSE(path::below("/a", "/ab"));
  CHECK_FALSE(path::below("", "/a"));
}

TEST_CASE("a shell word is quoted only if it needs to be") {
  CHECK(path::shell_word("/a-b/c.d") == "/a-b/c.d");
  CHECK(path::shell_word("") == "''");
  CHECK(path::shell_word("it's $x") == R"('it'\''s $x')");
}

}  // namespace
}  // namespace rch::path_test
