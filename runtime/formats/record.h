#pragma once

#include <gmpxx.h>

#include <cstdint>

#include "support/port_protocol.h"

namespace secc::runtime {

/// An item on the port of a compiled program.
struct PortItem {
  mpz_class number;  ///< A signed integer, or a ciphertext in X form.
  bool isCiphertext = false;
};

/// One record of the port. An input item is a `Value` whose operand is 0.
struct Record {
  port::Tag tag = port::Tag::Value;
  int64_t operand = 0;  ///< A site, a value format or an exit status.
  PortItem item;        ///< Of `Value` and `PrivateFault`.
};

}  // namespace secc::runtime
