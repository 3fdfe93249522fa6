// RCH_FUZZ_TARGET names the target to run. Without it, the program lists them.
#include "tests/fuzz/target.hpp"

namespace {
rch::fuzz::Target chosen_target = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const wanted = std::getenv("RCH_FUZZ_TARGET");
  if (wanted == nullptr) {
    for (const auto& [name, target] : rch::fuzz::targets()) {
      std::puts(std::string(name).c_str());
    }
    std::exit(0);
  }
  if (!rch::fuzz::targets().contains(wanted)) {
    std::fputs(rch::format("RCH_FUZZ_TARGET={}: no such target\n", wanted).c_str(), stderr);
    std::exit(2);
  }
  chosen_target = rch::fuzz::targets().at(wanted);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen_target(std::string(data, data + size));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
