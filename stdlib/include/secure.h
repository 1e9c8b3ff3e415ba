/* The library of secure C. It is also plain C: there it erases the extra words, so that one source
 * builds with secc and with a C compiler. Include it after any system header that declares `open`.
 *
 * Everything here takes private and open arguments alike, and passes --strict.
 * A macro in capitals works on any integer type, and may evaluate an argument more than once. */
#ifndef SECURE_H_INCLUDED
#define SECURE_H_INCLUDED

#include <stddef.h>
#include <stdint.h>

#if !defined(__SECC__) && !defined(input)
#define private
#define open
#define input
#define bound(n)
#define countof(a) (sizeof(a) / sizeof((a)[0]))
#endif

/* The machine's one non-linear operation. */
#define G(x, y) ((x) > 0 ? (y) : 0)

#define SECURE_SELECT(condition, a, b) ((condition) ? (a) : (b))
#define SECURE_MIN(a, b) ((a) > (b) ? (b) : (a))
#define SECURE_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SECURE_CLAMP(x, low, high) SECURE_MAX(SECURE_MIN(x, high), low)

/* Defines secure_rotlBITS and secure_rotrBITS. The count is taken modulo the width. */
#define SECURE_DEFINE_ROTATIONS(BITS)                                               \
  static inline uint##BITS##_t secure_rotl##BITS(uint##BITS##_t x, unsigned n) {    \
    return (uint##BITS##_t)((x << (n % BITS)) | (x >> ((BITS - n % BITS) % BITS))); \
  }                                                                                 \
  static inline uint##BITS##_t secure_rotr##BITS(uint##BITS##_t x, unsigned n) {    \
    return (uint##BITS##_t)((x >> (n % BITS)) | (x << ((BITS - n % BITS) % BITS))); \
  }
SECURE_DEFINE_ROTATIONS(8)
SECURE_DEFINE_ROTATIONS(16)
SECURE_DEFINE_ROTATIONS(32)
SECURE_DEFINE_ROTATIONS(64)
#undef SECURE_DEFINE_ROTATIONS

/* The number of bits of x that are set. */
static inline int secure_popcount(uint64_t x) {
  int count = 0;
  for (int i = 0; i < 64; i++) count += (int)((x >> i) & 1);
  return count;
}

/* The square root of x, rounded down. */
static inline int secure_isqrt(uint32_t x) {
  int64_t rest = x; /* x - root^2; signed, so that no step has to wrap */
  int root = 0;
  for (int i = 15; i >= 0; i--) {
    int64_t left = rest - (2 * (int64_t)root + (1 << i)) * (1 << i);
    root += left >= 0 ? 1 << i : 0;
    rest = left >= 0 ? left : rest;
  }
  return root;
}

/* Fixed point, with 0 to 31 bits after the point. The product rounds down, the quotient towards
 * zero, and a result that does not fit wraps. */
static inline int32_t secure_fixed_mul(int32_t a, int32_t b, open int fraction_bits) {
  return (int32_t)(((int64_t)a * b) >> fraction_bits);
}

static inline int32_t secure_fixed_div(int32_t a, int32_t b, open int fraction_bits) {
  return (int32_t)(a * ((int64_t)1 << fraction_bits) / b);
}

/* Leaves the lesser of two variables of one type in a, and the greater in b. */
#define SECURE_ORDER(a, b)                 \
  do {                                     \
    int64_t secure_low = SECURE_MIN(a, b); \
    (b) = SECURE_MAX(a, b);                \
    (a) = secure_low;                      \
  } while (0)

/* Sorts the first n elements of an array into rising order, for an open n. It is Batcher's odd-even
 * merge network: sorted runs are merged in pairs, by comparing across ever smaller gaps. */
#define SECURE_SORT(array, n)                                                      \
  do {                                                                             \
    for (size_t secure_run = 1; secure_run < (size_t)(n); secure_run *= 2)         \
      for (size_t secure_gap = secure_run; secure_gap > 0; secure_gap /= 2)        \
        for (size_t secure_i = 0; secure_i + secure_gap < (size_t)(n); secure_i++) \
          if (secure_is_merged_pair(secure_i, secure_gap, secure_run))             \
            SECURE_ORDER((array)[secure_i], (array)[secure_i + secure_gap]);       \
  } while (0)

/* Whether SECURE_SORT compares the elements at i and i + gap while it merges runs of this length.
 */
static inline int secure_is_merged_pair(open size_t i, open size_t gap, open size_t run) {
  size_t place = i & (2 * run - 1);
  return place + gap < 2 * run && (gap == run || (place & gap) != 0);
}

#endif
