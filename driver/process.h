#pragma once

#include <atomic>
#include <string_view>

/// How the process ends when it cannot go on: always with a message, and with no partial file.
namespace secc::driver {

/// Sets up the handling of interrupts, crashes, broken pipes and exhausted memory.
void guardProcess();

/// Says that memory ran out, and ends the process.
[[noreturn]] void exitOutOfMemory() noexcept;

/// Says that `what` is our bug, and ends the process.
[[noreturn]] void exitForBug(std::string_view what) noexcept;

/// An interrupt normally ends the process at once. While one of these lives it only raises `flag`,
/// so that work with a child process can unwind; the process then ends in the destructor.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  ~DeferredInterrupt();

  static const std::atomic<bool>* flag();
};

}  // namespace secc::driver
