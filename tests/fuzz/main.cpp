// Feeds bytes to the parser that FUZZ_TARGET names. A parser may take or refuse them; any other
// exception, and any crash, is a finding. `scripts/fuzz` runs these.

#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const secc::fuzz::Target target = [] {
    const secc::fuzz::Targets targets = secc::fuzz::targets();
    const char* const name = std::getenv("FUZZ_TARGET");
    if (name == nullptr || !targets.contains(name)) {
      throw secc::InputError("FUZZ_TARGET names no target");
    }
    return targets.at(name);
  }();
  target({data, size});
  return 0;
}
