/* Part of <secure.h>: private random numbers, shuffles and noise. A distance below is the total
 * variation distance from the ideal distribution. */
#ifndef SECURE_RANDOM_H_INCLUDED
#define SECURE_RANDOM_H_INCLUDED

/* A uint64_t that is uniform below 2^bits, for a constant from 1 to 64. Each bit is the XOR of one
 * from the host and one from the key holder. */
#ifdef __SECC__
#define secure_random_bits(bits) __secc_random(bits)
#else
static inline uint64_t secure_random_bits(int bits) {
  extern int getentropy(void*, size_t);
  uint64_t word;
  if (getentropy(&word, sizeof word) != 0) __builtin_abort();
  return word >> (64 - bits);
}
#endif

/* The whole part of `limit` times a random fraction, by long multiplication from the fraction's
 * last digit of 32 bits. It has 64 bits more than `most`, the greatest value of the limit's type,
 * so the distance is below 2^-64. */
static inline uint64_t __secc_random_below(open uint64_t limit, uint64_t most) {
  SECURE_REQUIRE_(limit - 1 < most, "`secure_random` needs a limit of at least 1");
  const uint64_t high = (limit & most) >> 32, low = limit & UINT32_MAX;
  uint64_t whole = 0;
  for (int digits = most > UINT32_MAX ? 4 : 3; digits > 0; digits--) {
    const uint64_t digit = secure_random_bits(32);
    whole = digit * high + (whole >> 32) + ((digit * low + (whole & UINT32_MAX)) >> 32);
  }
  return whole;
}

#define SECURE_MOST_(type) (UINT64_MAX >> (64 - 8 * sizeof(type) + ((type)-1 < 1)))

/* A number from 0 to one less than the open limit, of the limit's promoted type. */
#define secure_random(limit) \
  ((SECURE_TYPE_((limit) | 0))__secc_random_below(limit, SECURE_MOST_(SECURE_TYPE_((limit) | 0))))

/* Puts n elements of any type in a random order, by sorting them on random keys of 120 bits. The
 * order is uniform unless two keys are equal, so the distance is below n^2 / 2^121. */
#define SECURE_SHUFFLE(array, n)                                                         \
  do {                                                                                   \
    const size_t secure_n = (n);                                                         \
    struct secure_row { int64_t key[2]; SECURE_TYPE_((array)[0]) value; };               \
    SECURE_ARRAY_(struct secure_row, secure_rows, secure_n);                             \
    SECURE_EACH_(secure_n) {                                                             \
      secure_rows[secure_i].key[0] = (int64_t)secure_random_bits(60);                    \
      secure_rows[secure_i].key[1] = (int64_t)secure_random_bits(60);                    \
      SECURE_COPY_(secure_rows[secure_i].value, (array)[secure_i]);                      \
    }                                                                                    \
    SECURE_SORT_ROWS_(secure_rows, secure_n);                                            \
    SECURE_EACH_(secure_n) SECURE_COPY_((array)[secure_i], secure_rows[secure_i].value); \
  } while (0)

/* Discrete Laplace noise is the difference of two geometric numbers with the ratio e^-rate. The
 * bits of such a number are independent coins: bit k is set with the chance q / (1 + q), where
 * q = e^-(2^k rate). This sampler is that of Dwork, Kenthapadi, McSherry, Mironov and Naor (2006).
 *
 * The chances are open, and count units of 2^-62. Each is right to 10 units, and the coins that are
 * left out have less than one together. So with at most 76 coins the distance is below 2^-52. */
struct secure_coins {
  int count;
  uint64_t chances[38];
};

#define SECURE_ONE_ ((uint64_t)1 << 62)

/* In those units, and rounded down: the product of two numbers up to 1. */
static inline uint64_t __secc_fraction_product(uint64_t a, uint64_t b) {
  const uint64_t a1 = a >> 31, a0 = a & INT32_MAX, b1 = b >> 31, b0 = b & INT32_MAX;
  return a1 * b1 + ((a1 * b0 + a0 * b1 + (a0 * b0 >> 31)) >> 31);
}

/* Likewise a / b, for a < b <= 2^63. */
static inline uint64_t __secc_fraction(uint64_t a, uint64_t b) {
  uint64_t quotient = 0;
  for (int i = 0; i < 62; i++) {
    a *= 2;
    quotient = 2 * quotient + (a >= b);
    a -= a >= b ? b : 0;
  }
  return quotient;
}

/* Likewise e^-(whole + rest / unit), by Taylor's series for the part below 1. */
static inline uint64_t __secc_decay(uint64_t whole, uint64_t rest, uint64_t unit) {
  const uint64_t part = __secc_fraction(rest, unit), inverse_of_e = 1696544475317221319;
  uint64_t power = SECURE_ONE_;
  for (unsigned term = 21; term > 0; term--)
    power = SECURE_ONE_ - __secc_fraction_product(part, power) / term;
  for (; whole > 0; whole--) power = __secc_fraction_product(power, inverse_of_e);
  return power;
}

/* For rate = numerator / (denominator * sensitivity). e^-44 is below half a unit. */
static inline struct secure_coins __secc_laplace_coins(open int64_t sensitivity,
                                                       open int64_t numerator,
                                                       open int64_t denominator) {
  SECURE_REQUIRE_(sensitivity > 0 && numerator > 0 && denominator > 0 &&
                      (sensitivity | numerator | denominator) <= INT32_MAX,
                  "the sensitivity and both parts of epsilon must be from 1 to 2^31 - 1");
  const uint64_t unit = (uint64_t)denominator * (uint64_t)sensitivity;
  SECURE_REQUIRE_(unit <= (uint64_t)numerator << 32, "sensitivity / epsilon must be at most 2^32");
  struct secure_coins coins = {0, {0}};
  uint64_t whole = (uint64_t)numerator / unit, rest = (uint64_t)numerator % unit;
  for (; coins.count < 38 && whole < 44; coins.count++) {
    const uint64_t q = __secc_decay(whole, rest, unit);
    coins.chances[coins.count] = __secc_fraction(q, SECURE_ONE_ + q);
    whole = 2 * whole + (2 * rest >= unit);
    rest = 2 * rest - (2 * rest >= unit ? unit : 0);
  }
  return coins;
}

static inline int64_t __secc_laplace(struct secure_coins coins) {
  int64_t noise = 0;
  for (int k = 0; k < 38 && k < coins.count; k++) {
    noise += secure_random_bits(62) < coins.chances[k] ? (int64_t)1 << k : 0;
    noise -= secure_random_bits(62) < coins.chances[k] ? (int64_t)1 << k : 0;
  }
  return noise;
}

/* `| 0` refuses a real, which would silently lose its fraction. */
#define SECURE_COINS_(sensitivity, numerator, denominator) \
  __secc_laplace_coins((sensitivity) | 0, (numerator) | 0, (denominator) | 0)

/* An int64_t that is x with a chance in proportion to e^-(|x| epsilon / sensitivity), where
 * epsilon = numerator / denominator. All three are open integers. */
#define secure_laplace(sensitivity, numerator, denominator) \
  __secc_laplace(SECURE_COINS_(sensitivity, numerator, denominator))

/* Adds such noise to each of n numbers, each with a draw of its own. */
#define SECURE_ADD_NOISE(array, n, sensitivity, numerator, denominator)                          \
  do {                                                                                           \
    const struct secure_coins secure_coins = SECURE_COINS_(sensitivity, numerator, denominator); \
    SECURE_EACH_((size_t)(n)) (array)[secure_i] += __secc_laplace(secure_coins);                 \
  } while (0)

#endif
