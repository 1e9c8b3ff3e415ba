#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

/// LLVM's JIT, in a library that only a native run loads. Linked in, its tables would take a third
/// of every command's start. It has its own copy of LLVM, so IR reaches it as text.
namespace secc::backend {

struct JitRequest {
  std::string module;
  std::string entryName;
  std::map<std::string, void*> externals;

  // The answer.
  void (*entry)() = nullptr;
  std::shared_ptr<void> code{};  ///< Keeps `entry` alive.
  std::string failure{};
  bool lacksMemory = false;
};

extern "C" [[gnu::visibility("default")]] void seccJit(JitRequest& request);

}  // namespace secc::backend
