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

#include "secure/generic.h"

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

/* Finds the low bits of the square root of x, from the others, `high`, and from x - high^2. That
 * rest is signed, so that no step has to wrap. */
static inline int secure_low_root(int64_t high, int64_t rest, open int bits) {
  int root = 0;
  for (int i = bits - 1; i >= 0; i--) {
    int64_t left = rest - (2 * (high + root) + (1 << i)) * (1 << i);
    root += left >= 0 ? 1 << i : 0;
    rest = left >= 0 ? left : rest;
  }
  return root;
}

static inline int secure_isqrt32(uint32_t x) {
  return secure_low_root(0, x, 16);
}

/* The top two bits come first, since only then does the rest fit. */
static inline int64_t secure_isqrt64(uint64_t x) {
  const uint64_t unit = (uint64_t)1 << 60;
  int one = x >= unit, two = x >= 4 * unit, three = x >= 9 * unit;
  int64_t high = (int64_t)(one + two + three) * (1 << 30);
  uint64_t rest = x - unit * (unsigned)(one + 3 * two + 5 * three);
  return high + secure_low_root(high, (int64_t)(rest & INT64_MAX), 30);
}

/* The square root of x, rounded down: an int64_t if x has 64 bits, and otherwise an int. */
#ifdef __SECC__
#define secure_isqrt(x) __secc_choose(sizeof((x) + 0) == 8, secure_isqrt64(x), secure_isqrt32(x))
#else
#define secure_isqrt(x) \
  _Generic((x) + 0, int: secure_isqrt32, unsigned: secure_isqrt32, default: secure_isqrt64)(x)
#endif

/* Fixed point, with 0 to 31 bits after the point. The product rounds down, the quotient towards
 * zero, and a result that does not fit wraps. */
static inline int32_t secure_fixed_mul(int32_t a, int32_t b, open int fraction_bits) {
  return (int32_t)(((int64_t)a * b) >> fraction_bits);
}

static inline int32_t secure_fixed_div(int32_t a, int32_t b, open int fraction_bits) {
  return (int32_t)(a * ((int64_t)1 << fraction_bits) / b);
}

/* Leaves the lesser of two variables of one type in a, and the greater in b. */
#define SECURE_ORDER(a, b)                         \
  do {                                             \
    SECURE_TYPE_(a) secure_low = SECURE_MIN(a, b); \
    (b) = SECURE_MAX(a, b);                        \
    (a) = secure_low;                              \
  } while (0)

/* Sorts the first n elements of an array into rising order, for an open n. */
#define SECURE_SORT(array, n)                                                \
  do {                                                                       \
    SECURE_EACH_PAIR_(n) SECURE_ORDER((array)[secure_i], (array)[secure_j]); \
  } while (0)

/* Replaces each of the first n elements by the greatest, or the least, up to it, for an open n. */
#define SECURE_PREFIX_MAX(array, n) SECURE_PREFIX_BY(SECURE_MAX, array, n)
#define SECURE_PREFIX_MIN(array, n) SECURE_PREFIX_BY(SECURE_MIN, array, n)
#define SECURE_PREFIX_BY(JOIN, array, n) \
  SECURE_SCAN_(n, (array)[secure_i] = JOIN((array)[secure_i - secure_gap], (array)[secure_i]))

struct secure_entry {
  int64_t value;
  uint32_t place;
};

/* When two falling lists merge, rank r goes to one of a[r], b[0], a[r - 1], b[1], ..., b[r]. Each
 * of these has a test, which holds for all up to the right one. This searches those from `first`
 * to `last`. */
static inline struct secure_entry secure_entry_of_rank(const struct secure_entry* a,
                                                       const struct secure_entry* b, open size_t r,
                                                       open size_t first, open size_t last) {
  if (first == last) return first & 1 ? b[first >> 1] : a[r - (first >> 1)];
  size_t middle = (first + last + 1) >> 1;
  struct secure_entry early = secure_entry_of_rank(a, b, r, first, middle - 1);
  struct secure_entry late = secure_entry_of_rank(a, b, r, middle, last);
  int is_late = b[(middle - 1) >> 1].value > a[r - (middle >> 1)].value;
  early.value = is_late ? late.value : early.value;
  early.place = is_late ? late.place : early.place;
  return early;
}

/* a and b hold the k largest of two runs of these lengths. Leaves the k largest of both in a. */
static inline void secure_merge_largest(struct secure_entry* a, open size_t a_run,
                                        const struct secure_entry* b, open size_t b_run,
                                        open size_t k) {
  for (size_t ranks = SECURE_MIN(a_run + b_run, k); ranks > 0; ranks--) {
    size_t r = ranks - 1;
    a[r] = secure_entry_of_rank(a, b, r, r < a_run ? 0 : 2 * (r - a_run) + 1,
                                r < b_run ? 2 * r + 1 : 2 * b_run);
  }
}

/* Puts the k largest of the first n elements in `values`, in falling order, and their indices in
 * `places`. Of equal elements the earlier comes first. n is open and k a constant; if n is less,
 * only n are written. Runs merge as the digits of a binary counter carry. */
#define SECURE_LARGEST(array, n, k, values, places)                                           \
  do {                                                                                        \
    struct secure_entry secure_lists[33][k];                                                  \
    size_t secure_runs[33], secure_top = 0;                                                   \
    uint64_t secure_bias = 0; /* brings a uint64_t into the range of an int64_t */            \
    for (size_t secure_i = 0; secure_i < (size_t)(n); secure_i++) {                           \
      secure_bias = (uint64_t)(sizeof((array)[0]) == 8 && (0 ? (array)[0] : -1) > 0) << 63;   \
      secure_lists[secure_top][0].value = (int64_t)((array)[secure_i] + secure_bias);         \
      secure_lists[secure_top][0].place = (uint32_t)secure_i;                                 \
      secure_runs[secure_top] = 1;                                                            \
      for (; secure_top > 0 && (secure_runs[secure_top - 1] == secure_runs[secure_top] ||     \
                                secure_i + 1 == (size_t)(n));                                 \
           secure_top--) {                                                                    \
        secure_merge_largest(secure_lists[secure_top - 1], secure_runs[secure_top - 1],       \
                             secure_lists[secure_top], secure_runs[secure_top], k);           \
        secure_runs[secure_top - 1] += secure_runs[secure_top];                               \
      }                                                                                       \
      secure_top++;                                                                           \
    }                                                                                         \
    for (size_t secure_i = 0; secure_i < (size_t)(n) && secure_i < (size_t)(k); secure_i++) { \
      (values)[secure_i] = (int64_t)(secure_lists[0][secure_i].value - secure_bias);          \
      (places)[secure_i] = secure_lists[0][secure_i].place;                                   \
    }                                                                                         \
  } while (0)

#include "secure/tables.h"
#include "secure/random.h"

#endif
