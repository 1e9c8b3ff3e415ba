#pragma once

#include <atomic>

#include "support/error.h"

namespace secc::runtime {

/// Long work polls a flag, which may be null, that a signal handler or another thread can set.
inline void throwIfCancelled(const std::atomic<bool>* cancel) {
  if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) throw RunError("interrupted");
}

}  // namespace secc::runtime
