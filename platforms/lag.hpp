// Hosts write their transcripts in batches, so a hook may run before the rows that it needs are there.
#pragma once

#include <thread>

#include "shared/limits.hpp"
#include "shared/os/file.hpp"

namespace rch {

// The last rows of a transcript; empty if there is none yet.
inline std::string tail_of(const std::string& transcript) {
  const std::optional<os::OpenFile> file = os::open_file(transcript).value_or({});
  if (!file) {
    return {};
  }
  std::string tail(std::min<uint64_t>(file->info.size, k_limits.log_tail), '\0');
  tail.resize(file->read_at(tail.data(), tail.size(), file->info.size - tail.size()));
  return tail;
}

template <typename Condition>
void wait_until(const Condition& is_met, const Deadline& deadline) {
  while (!is_met() && !deadline.passed()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace rch
