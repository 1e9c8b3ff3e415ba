/* The functions of <math.h> in a format with 7 bits to spare, for both kinds of real. Each reduces
 * its argument, and sums a series in fixed point. Qn means n bits after the point. */

#define __Q (1L << 62)
#define __CONSTANT(digits, exponent) \
  __REAL(extended, ((__wide)(exponent + __BIAS(extended) - 1) << 59) + digits)
#define __PI_TIMES(exponent) __CONSTANT(0xc90fdaa22168c23, 1 + exponent)
#define __LN2 __CONSTANT(0xb17217f7d1cf79b, -1)
#define __LOG2_E __CONSTANT(0xb8aa3b295c17f0c, 0)
#define __LOG10_E __CONSTANT(0xde5bd8a93728719, -2)
#define __LN_ROOT_2PI __CONSTANT(0xeb3f8e4325f5a53, -1)
#define __2_BY_ROOT_PI __CONSTANT(0x906eba8214db689, 0)
#define __LN2_Q78 (((__wide)0x2c5c85fdf473de6a << 16) + 0xf279)
#define __HUGE __REAL(extended, __INFINITY(extended))
#define __NAN __REAL(extended, __INFINITY(extended) + __BIT(58))
#define __INVALID __REAL(extended, __INFINITY(extended) + __BIT(58) - __SIGN(extended))
#define __ABS __fabs_extended
#define __SIGNED_AS __copysign_extended
#define __ROUND __real_round_extended
#define __SQRT __real_sqrt_extended

/* x 2^places, rounded towards zero. */
static __wide __real_to_fixed(__extended x, int places) {
  __UNPACK(extended, x);
  __wide size = __WHOLE(extended, x, places, 63);
  return xSign ? -size : size;
}

/* The whole number x 2^exponent, for |x| below 2^64; and for |x| below 2^126. */
static __extended __from_fixed(__wide x, __wide exponent) {
  return __real_make_extended(x < 0, x < 0 ? -x : x, exponent);
}

static __extended __real_from_long_fixed(__wide x, __wide exponent) {
  __wide size = x < 0 ? -x : x;
  __wide top = __secc_field(__secc_normalised(size, 126), 62, 64);
  return __real_make_extended(x < 0, size > 0 ? top : 0, exponent + 62 - __secc_zeros(size, 126));
}

static __extended __real_ldexp(__extended x, __wide n) {
  __UNPACK(extended, x);
  n = n > 4096 ? 4096 : n < -4096 ? -4096 : n;
  return __SCALED(extended, extended, x, n, 1);
}

/* Of a number that is neither zero nor special; else `otherwise`. */
static int __real_exponent(__extended x, int otherwise) {
  __UNPACK(extended, x);
  return xIsZero + xIsSpecial > 0 ? otherwise : xScale;
}

/* Horner's rule in Q62, for |x| <= 1 and partial sums below 2. The highest power comes first. */
static __wide __real_horner(const long *terms, int count, __wide x) {
  x = __SIGNED(x, 0, 64);
  __wide sum = terms[0];
  for (int i = 1; i < count; i++) sum = __SIGNED(sum * x + ((__wide)terms[i] << 62), 62, 64);
  return sum;
}
#define __SERIES(terms, x) __real_horner(terms, sizeof terms / sizeof(long), x)
#define __SUM(terms, x) __from_fixed(__SERIES(terms, __real_to_fixed(x, 62)), -62)

/* Exponentials. */

/* (e^x - 1) / x, for |x| < 0.35. */
static const long __exp_terms[] = {
  __Q / 1307674368000, __Q / 87178291200, __Q / 6227020800, __Q / 479001600, __Q / 39916800,
  __Q / 3628800, __Q / 362880, __Q / 40320, __Q / 5040, __Q / 720, __Q / 120, __Q / 24, __Q / 6,
  __Q / 2, __Q,
};

/* e^t = 2^k e^r, for t in Q62 and below 4096. */
static __extended __real_exp_of_fixed(__wide t) {
  __wide k = __SIGNED(__SIGNED(t, 50, 25) * 1512775 + __BIT(31), 32, 14);
  __wide r = __SIGNED((t << 16) - k * __LN2_Q78, 16, 62);
  __wide power = __secc_field(r * __SERIES(__exp_terms, r) + __BIT(124), 62, 63);
  return __real_make_extended(0, power, k - 62);
}

static __extended __real_exp(__extended x) {
  __extended power = __real_exp_of_fixed(__SIGNED(__real_to_fixed(x, 62), 0, 75));
  return __ABS(x) < 2000 ? power : x < 0 ? 0 : x > 0 ? __HUGE : x;
}

static __extended __real_exp2(__extended x) {
  __extended k = __ROUND(x, __HALF_EVEN);
  __extended power = __real_ldexp(__real_exp((x - k) * __LN2), __real_to_integer_extended(k));
  return __ABS(x) < 2000 ? power : x < 0 ? 0 : x > 0 ? __HUGE : x;
}

static __extended __real_expm1(__extended x) {
  return __ABS(x) < 0.34 ? x * __SUM(__exp_terms, x) : __real_exp(x) - 1;
}

static __extended __real_sinh(__extended x) {
  __extended e = __real_expm1(__ABS(x));
  return __SIGNED_AS(e == __HUGE ? e : (e + e / (e + 1)) * 0.5, x);
}

static __extended __real_cosh(__extended x) {
  __extended e = __real_exp(x);
  return (e + 1 / e) * 0.5;
}

static __extended __real_tanh(__extended x) {
  __extended e = __real_expm1(__ABS(x + x));
  return __SIGNED_AS(e == __HUGE ? 1 : e / (e + 2), x);
}

/* Logarithms. */

/* (atanh z / z - 1) / z^2, in z^2 < 0.03. */
static const long __log_terms[] = {
  __Q / 27, __Q / 25, __Q / 23, __Q / 21, __Q / 19, __Q / 17, __Q / 15, __Q / 13, __Q / 11,
  __Q / 9, __Q / 7, __Q / 5, __Q / 3,
};

/* log |x| = k log 2 + 2 atanh z, for z = (m - 1) / (m + 1) and m near 1, to 64 bits.
 * It gives 64 w + n, where w is in Q(67 + n). */
static __wide __real_log_in_fixed(__extended x) {
  __UNPACK(extended, x);
  __wide digits = xFraction + __BIT(59);
  _Bool halves = digits > 0xb504f333f9de648;
  __wide k = xScale + halves, m = halves ? digits : digits << 1;
  __wide size = __secc_field(halves ? __BIT(60) - m : m - __BIT(60), 0, 59);
  __wide n = k == 0 ? __secc_zeros(size, 59) : 0;
  __wide z = ((k == 0 && size > 0 ? __secc_normalised(size, 59) : size) << 68) / (m + __BIT(60));
  __wide top = __secc_field(z, 3, 64);
  __wide plain = __secc_field(__secc_shift(top, 63 - n, 63), 63, 63); /* Q65 */
  __wide square = __secc_field(plain * plain, 63, 62);                /* Q67 */
  __wide rest = __secc_field(square * __SERIES(__log_terms, __secc_field(square, 5, 57)), 62, 61);
  z += __secc_field(top * rest, 64, 61);
  return ((__SIGNED(k * __LN2_Q78, 11, 83) + (halves ? -z : z)) << 6) + n;
}

static __extended __real_log(__extended x) {
  __wide parts = __real_log_in_fixed(x);
  __extended log = __real_from_long_fixed(__SIGNED(parts, 6, 83), -67 - __secc_field(parts, 0, 6));
  return x < 0 ? __INVALID : x == 0 ? -__HUGE : x < __HUGE ? log : x;
}

static __extended __real_log2(__extended x) { return __real_log(x) * __LOG2_E; }
static __extended __real_log10(__extended x) { return x < 0 ? __NAN : __real_log(x) * __LOG10_E; }

/* The second term restores what the sum has lost. */
static __extended __real_log1p(__extended x) {
  __extended sum = x + 1, log = __real_log(sum);
  return x == 0 ? x : __ABS(x) < 0.5 ? log + (x - (sum - 1)) / sum : log;
}

static __extended __real_asinh(__extended x) {
  __extended size = __ABS(x), square = x * x;
  return size < __HUGE ? __SIGNED_AS(__real_log1p(size + square / (__SQRT(square + 1) + 1)), x) : x;
}

static __extended __real_acosh(__extended x) {
  return x < 1 ? __INVALID : __real_log1p(x - 1 + __SQRT((x - 1) * (x + 1)));
}

static __extended __real_atanh(__extended x) {
  __extended size = __ABS(x);
  return size > 1 ? __INVALID : __SIGNED_AS(__real_log1p((size + size) / (1 - size)) * 0.5, x);
}

/* Powers. */

/* |x|^y for finite numbers, neither 0, and |x| not 1. The product y log |x| keeps 72 bits. */
static __extended __real_power(__extended x, __extended y) {
  __UNPACK(extended, y);
  __wide parts = __real_log_in_fixed(x), log = __SIGNED(parts, 6, 83), size = log < 0 ? -log : log;
  __wide product = __secc_field(__secc_normalised(size, 82), 14, 68) * __secc_field(yDigits, 2, 58);
  __wide places = 19 + yScale - __secc_zeros(size, 82) - __secc_field(parts, 0, 6);
  __wide t = __secc_field(__secc_shift(__secc_field(product, 53, 73), places, 15), 14, 74);
  if (places < 0) t = __secc_field(__secc_shift(__secc_field(t, 0, 60), places + 63, 63), 63, 60);
  return __real_exp_of_fixed((log < 0) != ySign ? -t : t);
}

static __extended __real_pow(__extended x, __extended y) {
  __extended size = __ABS(x), half = y * 0.5, power = __real_power(x, y);
  _Bool isWhole = __ROUND(y, __TOWARDS_ZERO) == y;
  if (size == 0 || size == __HUGE || __ABS(y) == __HUGE) power = (size > 1) == (y > 0) ? __HUGE : 0;
  if (size == 1) power = 1;
  if (isWhole && __ROUND(half, __TOWARDS_ZERO) != half) power = __SIGNED_AS(power, x);
  if (!isWhole && x < 0 && size < __HUGE) power = __INVALID;
  return y == 0 || x == 1 ? 1 : x != x ? x : y != y ? y : power;
}

/* One step of Newton's makes the root of a cube exact. */
static __extended __real_cbrt(__extended x) {
  __extended size = __ABS(x), root = __real_power(x, (__extended)1 / 3);
  root += (size / (root * root) - root) * (1.0 / 3);
  return size > 0 && size < __HUGE && size != 1 ? __SIGNED_AS(root, x) : x;
}

static __extended __real_hypot(__extended x, __extended y) {
  return __ABS(x) == __HUGE || __ABS(y) == __HUGE ? __HUGE : __SQRT(x * x + y * y);
}

/* Angles. */

/* sin x / x and cos x, in -x^2 > -0.62. */
static const long __sin_terms[] = {
  __Q / 121645100408832000, __Q / 355687428096000, __Q / 1307674368000, __Q / 6227020800,
  __Q / 39916800, __Q / 362880, __Q / 5040, __Q / 120, __Q / 6, __Q,
};
static const long __cos_terms[] = {
  __Q / 6402373705728000, __Q / 20922789888000, __Q / 87178291200, __Q / 479001600, __Q / 3628800,
  __Q / 40320, __Q / 720, __Q / 24, __Q / 2, __Q,
};

/* The bits of 2 / pi, after a word of zeros. */
static const unsigned long __two_by_pi[35] = {
  0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
  0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
  0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
  0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
  0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

/* |x| in right angles, modulo 4 and in Q126, for |x| >= 1/2. Only 192 bits of 2 / pi matter to it
 * (Payne and Hanek). */
static __wide __real_right_angles(__extended x) {
  __UNPACK(extended, x);
  long word = __secc_field(xScale + 3, 6, 5);
  __wide places = __secc_field(xScale + 3, 0, 6);
#define __WORD(i) __wide word##i = __secc_shift(__two_by_pi[word + i], places, 63)
  __WORD(0); __WORD(1); __WORD(2); __WORD(3);
#define __TIMES(high, low) ((__secc_field(high, 0, 64) + __secc_field(low, 64, 63)) * xDigits)
  return (__secc_field(__TIMES(word0, word1), 0, 64) << 64) + __TIMES(word1, word2) +
         __secc_field(__TIMES(word2, word3), 64, 61);
}

enum { __SINE, __COSINE, __TANGENT };

static __extended __real_circle(__extended x, int function) {
  __extended r = __ABS(x);
  __wide angle = __real_right_angles(x) + __BIT(125), quadrant = 0;
  if (r > 0.75) {
    r = __real_from_long_fixed(__secc_field(angle, 0, 126) - __BIT(125), -126) * __PI_TIMES(-1);
    quadrant = __secc_field(angle, 126, 2);
  }
  if (function == __COSINE) quadrant += 1;
  __wide fixed = __SIGNED(__real_to_fixed(r, 62), 0, 63);
  __wide square = -__secc_field(fixed * fixed, 62, 62);
  __extended sine = r * __from_fixed(__SERIES(__sin_terms, square), -62);
  __extended cosine = __from_fixed(__SERIES(__cos_terms, square), -62);
  _Bool isOdd = __secc_field(quadrant, 0, 1), negates = __secc_field(quadrant, 1, 1);
  __extended result = isOdd ? cosine : sine;
  if (function == __TANGENT) result /= isOdd ? sine : cosine, negates = isOdd;
  if (function != __COSINE) negates = negates != __signbit_extended(x);
  return __ABS(x) < __HUGE ? (negates ? -result : result) : x != x ? x : __INVALID;
}

static __extended __real_sin(__extended x) { return __real_circle(x, __SINE); }
static __extended __real_cos(__extended x) { return __real_circle(x, __COSINE); }
static __extended __real_tan(__extended x) { return __real_circle(x, __TANGENT); }

/* atan z / z, in -z^2 > -0.172. */
static const long __atan_terms[] = {
  __Q / 45, __Q / 43, __Q / 41, __Q / 39, __Q / 37, __Q / 35, __Q / 33, __Q / 31, __Q / 29, __Q / 27,
  __Q / 25, __Q / 23, __Q / 21, __Q / 19, __Q / 17, __Q / 15, __Q / 13, __Q / 11, __Q / 9, __Q / 7,
  __Q / 5, __Q / 3, __Q,
};

static __extended __real_atan2(__extended y, __extended x) {
  __extended rise = __ABS(y), run = __ABS(x);
  _Bool isSteep = rise > run;
  __extended low = isSteep ? run : rise, high = isSteep ? rise : run;
  if (high == 0) high = 1;
  if (low == __HUGE && high == __HUGE) low = high = 1;
  _Bool turns = low > high * 0.4142;
  __extended z = (turns ? low - high : low) / (turns ? low + high : high);
  __extended angle = z * __SUM(__atan_terms, -(z * z));
  if (turns) angle += __PI_TIMES(-2);
  _Bool isLeft = __signbit_extended(x);
  if (isSteep || isLeft) angle = (isSteep ? __PI_TIMES(-1) : __PI_TIMES(0)) + (isSteep && isLeft ? angle : -angle);
  return __SIGNED_AS(angle, y);
}

static __extended __real_atan(__extended x) { return __real_atan2(x, __secc_like((__extended)1, x)); }

static __extended __real_asin(__extended x) {
  return __ABS(x) > 1 ? __NAN : __real_atan2(x, __SQRT((1 - x) * (1 + x)));
}

static __extended __real_acos(__extended x) {
  return __ABS(x) > 1 ? __NAN : __real_atan2(__SQRT((1 - x) * (1 + x)), x);
}

/* Error and gamma functions. The tables of plain numbers are Chebyshev fits, right to 2^-61. */

/* erf x / x over 2 / sqrt(pi), in -x^2 >= -1/4. */
static const long __erf_terms[] = {
  __Q / 479001600 / 25, __Q / 39916800 / 23, __Q / 3628800 / 21, __Q / 362880 / 19, __Q / 40320 / 17,
  __Q / 5040 / 15, __Q / 720 / 13, __Q / 120 / 11, __Q / 24 / 9, __Q / 6 / 7, __Q / 2 / 5, __Q / 3, __Q,
};

/* (1 + 2x) e^(x^2) erfc x, in (x - 3.75) / (x + 3.75), for x from 0 to 28. */
static const long __erfc_terms[] = {
  827192969, 3831189295, -964466590, -31563908110,
  -14986877162, 192602331746, 107519051679, -1208444962778,
  -266300007771, 8089060178363, -4487285011638, -52782139495871,
  103227743786486, 238191182096437, -1338099069148970, 1354514816859499,
  8096395105620607, -44948164619890612, 130797918235673566, -270675525654535937,
  425678547334904848, -501769563384443227, 379434484536836455, 16534810464565663,
  -646745607712854901, 5707019697262103015,
};

static __extended __real_erfc(__extended x) {
  __extended size = __ABS(x);
  __wide fixed = __secc_field(__real_to_fixed(size, 58), 0, 63);
  __extended tail = __real_exp_of_fixed(-__secc_field(fixed * fixed, 54, 72)) *
                    __SUM(__erfc_terms, (size - 3.75) / (size + 3.75)) / (size + size + 1);
  if (size > 28) tail = 0;
  return x != x ? x : x < 0 ? 2 - tail : tail;
}

static __extended __real_erf(__extended x) {
  if (__ABS(x) < 0.5) return x * __2_BY_ROOT_PI * __SUM(__erf_terms, -(x * x));
  return __SIGNED_AS(1 - __real_erfc(__ABS(x)), x);
}

/* lgamma(2 + t) / t, for |t| <= 1/2; and x times Stirling's correction, in 32 / x^2 <= 1/2. */
static const long __gamma_terms[] = {
  294181642018, -618557133480, 936393934033, -1984666176463,
  4417378777316, -9430529649344, 20173243643697, -43527208097201,
  94573078418785, -207186225244508, 458666804138984, -1029119643957304,
  2350435821932112, -5500606539399687, 13330126078387758, -34059842417290937,
  94912226474346648, -310607665075946092, 1487116709445740102, 1949748606983720471,
};
static const long __stirling_terms[] = {
  -2799221, 26663744, -263190911, 3701978803,
  -83772304391, 3574285417922, -400319966877363, 384307168202282325,
};

/* Gamma(x) or its logarithm, for x >= 0. Below 8 it steps to Gamma(2 + t). */
static __extended __real_gamma(__extended x, _Bool isLog) {
  __extended n = __ROUND(x, __HALF_EVEN), t = x - n;
  __extended steps = n == 0 ? x * (x + 1) : n == 1 ? x : 1;
  for (int i = 2; i < 8; i++) {
    __extended from = __secc_like((__extended)i, x);
    if (n > from) steps *= t + from;
  }
  __extended inverse = 1 / x;
  __extended log = x < 8 ? t * __SUM(__gamma_terms, t)
                         : inverse * __SUM(__stirling_terms, inverse * inverse * 32) + __LN_ROOT_2PI;
  if (isLog) {
    __extended rest = __real_log(x < 8 ? steps : x);
    return x == __HUGE ? x : log + (x < 8 ? (n < 2 ? -rest : rest) : (x - 0.5) * rest - x);
  }
  if (!(x < 8)) steps = x > 190 ? __HUGE : __real_power(x, x - 0.5) * __real_exp(-x);
  return x > 190 ? steps : n < 2 ? __real_exp(log) / steps : __real_exp(log) * steps;
}

/* Gamma(x) Gamma(-x), for x < 0. */
static __extended __real_reflection(__extended x) {
  __extended n = __ROUND(x, __HALF_EVEN), half = n * 0.5;
  __extended sine = __real_sin((x - n) * __PI_TIMES(0));
  return __PI_TIMES(0) / ((__ROUND(half, __TOWARDS_ZERO) == half ? -x : x) * sine);
}

static __extended __real_lgamma(__extended x) {
  __extended log = __real_gamma(__ABS(x), 1);
  return x < 0 && x > -__HUGE ? __real_log(__ABS(__real_reflection(x))) - log : log;
}

static __extended __real_tgamma(__extended x) {
  __extended gamma = __real_gamma(__ABS(x), 0);
  if (x < 0) return __ROUND(x, __TOWARDS_ZERO) == x ? __NAN : __real_reflection(x) / gamma;
  return __SIGNED_AS(gamma, x);
}

/* Remainders, which are exact. */

/* 2^(the difference of the exponents) is taken modulo y by squaring. */
static __extended __real_fmod(__extended x, __extended y) {
  __UNPACK(extended, x);
  __UNPACK(extended, y);
  __wide places = xScale - yScale, modulus = yFraction + __BIT(59);
  __wide power = __secc_shift(1, __secc_field(places, 6, 6), 63) % modulus;
#define __SQUARE(bit) power *= power, power = (__secc_field(places, bit, 1) ? power << 1 : power) % modulus
  __SQUARE(5); __SQUARE(4); __SQUARE(3); __SQUARE(2); __SQUARE(1); __SQUARE(0);
  __extended rest = __real_make_extended(xSign, power * xDigits % modulus, yScale - 59);
  if (xIsSpecial + yIsNan + yIsZero > 0) return xIsNan ? x : yIsNan ? y : __INVALID;
  return __ABS(x) < __ABS(y) ? x : rest;
}

/* Given what is left of |x| modulo 8 |y|. `quotient` gets the low bits of its own. */
static __extended __real_remquo(__extended x, __extended y, int *quotient) {
  __extended size = __ABS(y), rest = __ABS(__real_fmod(x, size * 8)), part = size * 4;
  __wide count = 0;
  _Bool isOdd = 0;
  for (int bit = 0; bit < 3; bit++, part *= 0.5) {
    isOdd = rest >= part;
    if (isOdd) rest -= part;
    count = __secc_field((count << 1) + isOdd, 0, 3);
  }
  if (rest > part || (rest == part && isOdd)) rest -= size, count += 1;
  *quotient = __signbit_extended(x) != __signbit_extended(y) ? -count : count;
  return __signbit_extended(x) ? -rest : rest;
}

/* The halves of two doubles have exact products, and where they cancel z the sums are exact too. */
static __extended __real_fma(__extended x, __extended y, __extended z) {
  __wide xBits = __secc_bits(x), yBits = __secc_bits(y);
  __extended xHigh = __REAL(extended, __SIGNED(xBits, 33, 42) << 33), xLow = x - xHigh;
  __extended yHigh = __REAL(extended, __SIGNED(yBits, 33, 42) << 33), yLow = y - yHigh;
  __extended product = x * y;
  if (product == 0 || !(__ABS(product) < __HUGE)) return product + z;
  return xHigh * yHigh + z + (xHigh * yLow + xLow * yHigh) + xLow * yLow;
}
