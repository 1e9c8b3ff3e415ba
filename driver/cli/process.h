#pragma once

#include <atomic>
#include <functional>

#include "support/error.h"

/// How the process ends when it cannot go on: always with a message, and with no partial file.
namespace secc::driver {

/// Sets up the handling of interrupts, crashes, broken pipes and exhausted memory.
void guardProcess();

/// Calls `command`, and turns what it throws into a message and a status.
ExitStatus statusOf(const std::function<ExitStatus()>& command);

/// Ends the process without waiting for other threads.
[[noreturn]] void exitWith(ExitStatus status) noexcept;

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
