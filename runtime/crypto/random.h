#pragma once

#include <gmpxx.h>

#include "runtime/crypto/fixed_width.h"

namespace secc::runtime {

/// Uniform limbs from the operating system, in constant time.
Limbs randomLimbs(size_t width);

/// A uniform number below 2^bits, from the operating system.
mpz_class randomBits(size_t bits);

/// A uniform number from 1 to `limit` - 1, from the operating system. Its time tells of the
/// limit, which must therefore be public.
mpz_class randomNonZeroBelow(const mpz_class& limit);

}  // namespace secc::runtime
