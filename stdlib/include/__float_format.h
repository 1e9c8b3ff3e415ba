/* The arithmetic of the format `__F`. <__float.h> includes this once for each format.
 *
 * A NaN keeps its sign and has no payload. As on x86-64, a NaN among the operands is the result,
 * and an invalid operation makes a negative one. */

#define __T __TYPE(__F)
#define __NAMED(prefix, format) __JOIN(prefix, format)
#define __N(prefix) __NAMED(prefix, __F)
#define __DIGITS __P(__F)
#define __SIGN_OF(isInvalid, sign) (aIsNan ? aSign : bIsNan ? bSign : (isInvalid) ? 1 : (sign))

/* The sum is exact, unless the smaller term is so far down that only its presence counts. */
static __T __N(__sum_)(__T a, __T b, _Bool subtracts) {
  enum { kFar = __FAR(__F) };
  __UNPACK(__F, a);
  __UNPACK(__F, b);
  __wide termSign = subtracts ? 1 - bSign : bSign;
  _Bool opposes = subtracts ? aSign == bSign : aSign != bSign;
  /* Of two equal magnitudes the positive one counts as larger, so that they cancel to +0. */
  _Bool swaps = ((bField - aField) << __DIGITS) + (bFraction - aFraction) * 2 + aSign > termSign;
  __wide bigField = swaps ? bField : aField, smallField = swaps ? aField : bField;
  __wide bigFraction = swaps ? bFraction : aFraction, small = swaps ? aFraction : bFraction;
  __wide bigSign = swaps ? bSign : aSign, sign = swaps ? termSign : aSign;
  /* A subnormal's digits are doubled, so that every exponent is its field. */
  __wide one = __BIT(__DIGITS - 1), whole = small + one;
  __wide big = bigFraction + one + (bigField < 1 ? bigFraction - one : 0);
  __wide term = whole + (smallField < 1 ? small - one : 0) - (opposes ? whole : 0) * 2 -
                (smallField < opposes ? small - one : 0) * 2;
  __wide distance = bigField - smallField, isFar = distance > kFar;
  term = __LEFT_BY_DIGIT(term, distance, isFar, 0, 2);
  term = __LEFT_BY_DIGIT(term, distance, isFar, 2, 2);
  __wide total = (big << kFar) + __LEFT_BY_DIGIT(term, distance, isFar, 4, kFar == 31 ? 1 : 2);
  __wide isSpecial = bigField >= __TOP(__F), isInvalid = smallField + opposes > __TOP(__F);
  __wide passesNan = isSpecial + (bigFraction > 0) > 1;
  __wide exponent = bigField + (1 - __BIAS(__F) - __DIGITS - kFar) + __FORCE(__F, 0, isSpecial);
  return __WITH_SIGN(__F, passesNan ? bigSign : isInvalid ? 1 : sign,
                     __NEAREST(__F, total + isSpecial, exponent, kFar, kFar + __DIGITS + 1),
                     passesNan + isInvalid > 0);
}

static __T __N(__real_add_)(__T a, __T b) { return __N(__sum_)(a, b, 0); }
static __T __N(__real_subtract_)(__T a, __T b) { return __N(__sum_)(a, b, 1); }

static __T __N(__real_multiply_)(__T a, __T b) {
  __UNPACK(__F, a);
  __UNPACK(__F, b);
  __wide isSpecial = aIsSpecial + bIsSpecial > 0;
  __wide isInvalid = aIsZero + bIsZero + 2 * isSpecial > 2;
  __wide exponent = aScale + bScale + (2 - 2 * __DIGITS) + __FORCE(__F, 0, isSpecial);
  return __WITH_SIGN(__F, __SIGN_OF(isInvalid, (__wide)(aSign != bSign)),
                     __NEAREST(__F, aDigits * bDigits + isSpecial, exponent, __DIGITS, 2 * __DIGITS),
                     aIsNan + bIsNan + isInvalid > 0);
}

static __T __N(__real_divide_)(__T a, __T b) {
  __UNPACK(__F, a);
  __UNPACK(__F, b);
  _Bool isShort = aNormalised < bNormalised;
  __wide dividend = (isShort ? aNormalised << 1 : aNormalised) << __DIGITS;
  __wide m = (dividend / bNormalised << 1) + (dividend % bNormalised > 0);
  __wide isZero = aIsZero + bIsSpecial > 0, isInfinite = aIsSpecial + bIsZero > 0;
  __wide isInvalid = isZero + isInfinite > 1, isSpecial = aIsSpecial + bIsZero + bIsNan > 0;
  __wide exponent = aExponent - bExponent - isShort - (__DIGITS + 1) + __FORCE(__F, isZero, isSpecial);
  return __WITH_SIGN(__F, __SIGN_OF(isInvalid, (__wide)(aSign != bSign)),
                     __NEAREST(__F, m, exponent, __DIGITS + 2, __DIGITS + 2),
                     aIsNan + bIsNan + isInvalid > 0);
}

/* No root is subnormal, or lies halfway between two numbers. */
static __T __N(__real_sqrt_)(__T x) {
  __UNPACK(__F, x);
  __wide square = __secc_field(xExponent, 0, 1) ? xNormalised << 1 : xNormalised;
  __wide root = __secc_root(square << (__DIGITS + 1), 2 * __DIGITS + 2);
  __wide isNan = xIsNan + xSign - xIsZero > 0, isSpecial = xIsSpecial + isNan > 0;
  __wide size = ((__SIGNED(xExponent, 1, __E(__F)) + __BIAS(__F) - 1) << (__DIGITS - 1)) +
                __secc_field(root + 1, 1, __DIGITS + 1);
  size = xIsZero + isSpecial > 0 ? isSpecial * __INFINITY(__F) : size;
  return __WITH_SIGN(__F, xSign, size, isNan);
}

/* size 2^exponent, for a size below 2^64. */
static __T __N(__real_make_)(__wide sign, __wide size, __wide exponent) {
  return __WITH_SIGN(__F, sign, __NEAREST(__F, size, exponent, 1, 64), 0);
}

static __T __N(__real_from_integer_)(__wide whole) {
  return __N(__real_make_)(whole < 0, whole < 0 ? -whole : whole, 0);
}

/* What is too large for every integer type, or no number, gives 2^64 or more in magnitude. */
static __wide __N(__real_to_integer_)(__T x) {
  __UNPACK(__F, x);
  __wide size = __WHOLE(__F, x, 0, 3);
  return xSign ? -size : size;
}

static __T __N(__real_round_)(__T x, int direction) {
  __UNPACK(__F, x);
  __wide fixed = __secc_shift(xDigits, xScale + 2, 63);
  __wide fraction = __secc_field(fixed, 0, __DIGITS + 1), all = __BIT(__DIGITS + 1);
  __wide limit = all;
  if (direction == __DOWNWARDS) limit = (1 - xSign) << (__DIGITS + 1);
  if (direction == __UPWARDS) limit = xSign << (__DIGITS + 1);
  if (direction == __HALF_AWAY) limit = __BIT(__DIGITS) - 1;
  if (direction == __HALF_EVEN) limit = __BIT(__DIGITS) - __secc_field(fixed, __DIGITS + 1, 1);
  __wide whole = __secc_field(fixed, __DIGITS + 1, __DIGITS - 1) + (fraction > limit);
  return xScale >= __DIGITS - 1 ? x : __N(__real_make_)(xSign, whole, 0);
}

/* The rest look at the sign alone, or compare the bits with constants. */

static _Bool __N(__signbit_)(__T x) { return __secc_bits(x) < 0; }

static __T __N(__negate_)(__T x) {
  __wide bits = __secc_bits(x);
  return __REAL(__F, bits < 0 ? bits + __SIGN(__F) : bits - __SIGN(__F));
}

static __wide __N(__size_)(__T x) {
  __wide bits = __secc_bits(x);
  return bits < 0 ? bits + __SIGN(__F) : bits;
}

static __T __N(__fabs_)(__T x) { return __REAL(__F, __N(__size_)(x)); }

static __T __N(__copysign_)(__T x, __T y) {
  return __REAL(__F, __N(__size_)(x) - (__N(__signbit_)(y) ? __SIGN(__F) : 0));
}

/* Integers in the order of the numbers, with one for both zeros. A NaN goes to the side of `nan`. */
static __wide __N(__rank_)(__T x, int nan) {
  __wide bits = __secc_bits(x);
  __wide isNan = (__wide)(bits > __INFINITY(__F)) + (bits > __INFINITY(__F) - __SIGN(__F)) - (bits >= 0);
  __wide far = isNan << (__DIGITS + __E(__F));
  return (bits < 0 ? -__SIGN(__F) - bits : bits) + (nan > 0 ? far : -far);
}

static _Bool __N(__less_)(__T a, __T b) { return __N(__rank_)(a, 1) < __N(__rank_)(b, -1); }
static _Bool __N(__at_most_)(__T a, __T b) { return __N(__rank_)(a, 1) <= __N(__rank_)(b, -1); }
static _Bool __N(__equal_)(__T a, __T b) { return __N(__rank_)(a, 1) == __N(__rank_)(b, -1); }
