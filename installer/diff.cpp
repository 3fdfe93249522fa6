#include "installer/diff.hpp"

#include <dtl/dtl.hpp>
#include <sstream>

#include "shared/util/encoding.hpp"
#include "shared/write/redact.hpp"

namespace rch {
namespace {

Strings masked_lines(const os::Content& bytes) {
  const std::string text = redact(printable(decode_text(bytes.value_or("")).text));
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace

Strings unified_diff(const std::string& name, const os::Content& before, const os::Content& after) {
  if (before == after) {
    return {};
  }
  dtl::Diff<std::string> diff(masked_lines(before), masked_lines(after));
  diff.compose();
  diff.composeUnifiedHunks();
  std::ostringstream hunks;
  diff.printUnifiedFormat(hunks);
  const std::string text =
      format("--- {}\n+++ {}\n{}", before ? name : "/dev/null", after ? name : "/dev/null", hunks.str());
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace rch
