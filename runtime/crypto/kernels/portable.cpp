// One lane of whole limbs, on those of GMP's routines that take constant time.

#include <gmp.h>

#include <algorithm>
#include <array>

#include "runtime/crypto/kernels/kernel.h"

namespace secc::runtime {
namespace {

static_assert(GMP_NUMB_BITS == 64);

/// Room for the product of two digits.
using Wide = std::array<Word, 2 * (kMaxRootBits / GMP_NUMB_BITS + 1)>;

mp_size_t sizeOf(const DigitShape& shape) {
  return static_cast<mp_size_t>(shape.words);
}

/// digit ← (number + multiple·M)/R, for the multiple below R that makes it exact.
void divideByRadix(const DigitShape& shape, Word* digit, Wide& number, Wide& multiple) {
  const mp_size_t size = sizeOf(shape);
  for (size_t index = 0; index < shape.words; ++index) {
    multiple[index] = number[index] * *shape.reducer;
    // The limb has just become zero, so it can hold this row's carry until the end.
    number[index] = mpn_addmul_1(&number[index], shape.root, size, multiple[index]);
  }
  mpn_add_n(digit, &number[shape.words], number.data(), size);
}

void reduceInto(const DigitShape& shape, Word* x, Wide& low, Wide& high) {
  Wide multiple;
  divideByRadix(shape, x, low, multiple);
  // The difference may wrap below zero, but by less than R, so the quotient never does.
  std::fill_n(&multiple[shape.words], shape.words, 0);
  mpn_sub_n(high.data(), high.data(), multiple.data(), 2 * sizeOf(shape));
  divideByRadix(shape, x + shape.words, high, multiple);
}

void multiply(const DigitShape& shape, Word* x, const Word* y) {
  const mp_size_t size = sizeOf(shape);
  Wide low;
  Wide high;
  Wide scratch;
  mpn_sec_mul(high.data(), x, size, y + size, size, scratch.data());
  mpn_sec_mul(low.data(), x + size, size, y, size, scratch.data());
  mpn_add_n(high.data(), high.data(), low.data(), 2 * size);
  mpn_sec_mul(low.data(), x, size, y, size, scratch.data());
  reduceInto(shape, x, low, high);
}

void square(const DigitShape& shape, Word* x) {
  const mp_size_t size = sizeOf(shape);
  Wide low;
  Wide high;
  Wide scratch;
  mpn_add_n(x + size, x + size, x + size, size);
  mpn_sec_mul(high.data(), x, size, x + size, size, scratch.data());
  mpn_sec_sqr(low.data(), x, size, scratch.data());
  reduceInto(shape, x, low, high);
}

void lookUp(const DigitShape& shape, Word* x, const TableShape& table, const Word* indices) {
  for (size_t first = 0; first < 2 * shape.words; first += kTableBlock) {
    std::array<Word, kTableBlock> found{};
    mpn_sec_tabselect(found.data(), table.words + first * table.entries, kTableBlock,
                      static_cast<mp_size_t>(table.entries), static_cast<mp_size_t>(*indices));
    std::copy_n(found.begin(), std::min(kTableBlock, 2 * shape.words - first), x + first);
  }
}

unsigned wordBits(unsigned /*rootBits*/) {
  return GMP_NUMB_BITS;
}

}  // namespace

constinit const Kernel kPortableKernel = {"portable", 1,      nullptr, wordBits,
                                          multiply,   square, lookUp};

}  // namespace secc::runtime
