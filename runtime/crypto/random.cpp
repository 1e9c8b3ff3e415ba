#include "runtime/crypto/random.h"

#include <sys/random.h>

#include <cerrno>
#include <span>
#include <system_error>

#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

void fillRandom(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t filled = getrandom(bytes.data(), bytes.size(), 0);
    if (filled >= 0) {
      bytes = bytes.subspan(filled);
    } else if (errno != EINTR) {
      throw RunError("the operating system gave no randomness: " +
                     std::generic_category().message(errno));
    }
  }
}

}  // namespace

Limbs randomLimbs(size_t width) {
  Limbs limbs(width);
  fillRandom(std::as_writable_bytes(std::span(limbs)));
  return limbs;
}

mpz_class randomBits(size_t bits) {
  const Limbs limbs = randomLimbs((bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS);
  return toNumber(limbs) >> (limbs.size() * GMP_NUMB_BITS - bits);
}

mpz_class randomNonZeroBelow(const mpz_class& limit) {
  ensure(limit > 1, "there is a non-zero number below the limit");
  while (true) {
    mpz_class number = randomBits(bitLength(limit));
    if (number != 0 && number < limit) return number;
  }
}

}  // namespace secc::runtime
