#pragma once

#include "support/error.h"

namespace secc::runtime {

/// Bytes that break the protocol. The message says how, but not who sent them.
class Malformed : public RunError {
 public:
  using RunError::RunError;
};

inline void requireOfPeer(bool holds, const char* otherwise) {
  if (!holds) throw Malformed(otherwise);
}

}  // namespace secc::runtime
