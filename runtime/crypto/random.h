#pragma once

#include <gmpxx.h>

namespace secc::runtime {

/// A uniform number below 2^bits, from the operating system.
mpz_class randomBits(size_t bits);

/// A uniform number from 1 to `limit` - 1, from the operating system.
mpz_class randomNonZeroBelow(const mpz_class& limit);

}  // namespace secc::runtime
