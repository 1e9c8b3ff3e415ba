/* The commonest functions of <math.h> in fixed point, on the reals themselves.
 *
 * `__secc_settle(x, n)` rounds x to the precision, and promises that it is below 2^n, so that its
 * products are cheap. A constant that a large number multiplies is written 65536 times too large,
 * and so has 16 more bits. */

static double __secc_fixed_fabs(double x) { return x < 0 ? -x : x; }
static double __secc_fixed_fmin(double x, double y) { return y < x ? y : x; }
static double __secc_fixed_fmax(double x, double y) { return y > x ? y : x; }
static double __secc_fixed_trunc(double x) { return (long)x; }
static double __secc_fixed_round(double x) { return (long)(x + (x < 0 ? -0.5 : 0.5)); }

static double __secc_fixed_floor(double x) {
  long whole = (long)x;
  return whole - (whole > x);
}

static double __secc_fixed_ceil(double x) {
  long whole = (long)x;
  return whole + (whole < x);
}

/* The root of a square is exact. */
static double __secc_fixed_sqrt(double x) {
  x = __secc_settle(x, 48);
  if (x < 0) __secc_fault("`sqrt` of a negative number");
  enum { kPlaces = __secc_precision() };
  return __secc_settle(__secc_real(__secc_root(__secc_bits(x) << kPlaces, 48 + 2 * kPlaces), x), 24);
}

/* e^x = 2^k e^r with |r| < 0.36, by Taylor's series. */
static double __secc_fixed_exp(double x) {
  if (x > 33.27) __secc_fault("overflow in `exp`: a real must stay below 2^48");
  x = __secc_settle(__secc_fixed_fmin(__secc_fixed_fmax(x, -29), 33.27), 6);
  long k = (long)__secc_settle(x * (1.4426950408889634 * 256) / 256 + 64.5, 7) - 64;
  double r = __secc_settle(x - k * (0.6931471805599453 * 65536) / 65536, 0);
  double sum = 1.0 / 5040 + r * (1.0 / 40320 + r * (1.0 / 362880 + r * (1.0 / 3628800)));
  sum = 1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * __secc_settle(sum, 0)));
  sum = 1 + r * (1 + r * (0.5 + r * __secc_settle(1.0 / 6 + r * __secc_settle(sum, 0), 0)));
  double power = 1L << (k > 0 ? k - 1 : k + 43);
  return 2 * __secc_settle(sum, 1) * (k > 0 ? power : power / 0x1p44);
}

/* log x = k log 2 + 2 atanh((m - 1) / (m + 1)), with m near 1. */
static double __secc_fixed_log(double x) {
  double m = __secc_settle(x, 48);
  if (m <= 0) __secc_fault("`log` of a number that is not positive");
  int k = 0;
#define __SECC_RAISE(n) if (m < 1.0 / (1L << (n - 1))) m *= 1L << n, k -= n;
#define __SECC_LOWER(n) if (m >= 1L << n) m /= 1L << n, k += n;
  __SECC_RAISE(32) __SECC_RAISE(16) __SECC_RAISE(8) __SECC_RAISE(4) __SECC_RAISE(2) __SECC_RAISE(1)
  __SECC_LOWER(32) __SECC_LOWER(16) __SECC_LOWER(8) __SECC_LOWER(4) __SECC_LOWER(2) __SECC_LOWER(1)
  if (m > 1.4142) m /= 2, k++;
  m = __secc_settle(m, 1);
  double z = __secc_settle((m - 1) / (m + 1), 0);
  double s = __secc_settle(z * z, 0);
  double sum = 2.0 / 7 + s * (2.0 / 9 + s * (2.0 / 11 + s * (2.0 / 13)));
  sum = 2 + s * (2.0 / 3 + s * (2.0 / 5 + s * __secc_settle(sum, 0)));
  return z * __secc_settle(sum, 2) + k * (0.6931471805599453 * 65536) / 65536;
}

static double __secc_fixed_pow(double x, double y) {
  long n = (long)y;
  if (n == y && n > -64 && n < 64) {
    double base = n < 0 ? 1 / x : x;
    double result = 1;
    unsigned char count = n < 0 ? -n : n;
#define __SECC_SQUARE(bit) if (count & bit) result *= base; if (count >= 2 * bit) base *= base;
    __SECC_SQUARE(1) __SECC_SQUARE(2) __SECC_SQUARE(4) __SECC_SQUARE(8) __SECC_SQUARE(16)
    return count & 32 ? result * base : result;
  }
  if (x == 0 && y > 0) return 0;
  if (x <= 0 && (n != y || x == 0)) __secc_fault("`pow` has no real value here");
  double size = __secc_fixed_exp(y * __secc_fixed_log(__secc_fixed_fabs(x)));
  return x < 0 && (n & 1) ? -size : size;
}

static double __secc_fixed_tanh(double x) {
  return 1 - 2 / (__secc_fixed_exp(2 * __secc_fixed_fmin(__secc_fixed_fmax(x, -16), 16)) + 1);
}

/* sin(x + h pi) = (-1)^k sin 2u, with |u| near or below pi / 4, by Taylor's series. */
static double __secc_fixed_sine(double x, double h) {
  x = __secc_settle(x, 48);
  if (x <= -0x1p30 || x >= 0x1p30) __secc_fault("`sin` and `cos` need an angle below 2^30");
  x = __secc_settle(x, 30);
  long k = (long)__secc_settle(x * (0.3183098861837907 * 65536) / 65536 + h + (0x1p30 + 0.5), 31);
  double turns = k - 0x1p30 - h;
  double u = __secc_settle((x - turns * (3.141592653589793 * 65536) / 65536) / 2, 2);
  double s = __secc_settle(u * u, 4);
  double sum = 8192.0 / 6227020800 + s * (-32768.0 / 1307674368000 + s * (131072.0 / 355687428096000));
  sum = -128.0 / 5040 + s * (512.0 / 362880 + s * (-2048.0 / 39916800 + s * __secc_settle(sum, 0)));
  sum = 2 + s * (-8.0 / 6 + s * (32.0 / 120 + s * __secc_settle(sum, 0)));
  double sine = __secc_settle(u * __secc_settle(sum, 2), 2);
  return k & 1 ? -sine : sine;
}

static double __secc_fixed_sin(double x) { return __secc_fixed_sine(x, 0); }
static double __secc_fixed_cos(double x) { return __secc_fixed_sine(x, 0.5); }

/* In units, so these are exact. `nearest` rounds the quotient, a tie to even, and gives its low bits. */
static double __secc_fixed_rest(double x, double y, _Bool nearest, int *quotient) {
  double size = __secc_settle(__secc_fixed_fabs(x), 48), step = __secc_settle(__secc_fixed_fabs(y), 48);
  if (step == 0) __secc_fault("a remainder of a division by zero");
  enum { kBits = 48 + __secc_precision() };
  __wide units = __secc_field(__secc_bits(size), 0, kBits);
  __wide modulus = __secc_field(__secc_bits(step) - 1, 0, kBits) + 1;
  __wide rest = units % modulus, count = __secc_field(units / modulus, 0, 3);
  if (nearest && (rest << 1) + __secc_field(count, 0, 1) > modulus) rest -= modulus, count += 1;
  if (nearest) *quotient = (x < 0) != (y < 0) ? -count : count;
  return __secc_real(x < 0 ? -rest : rest, x);
}

static double __secc_fixed_rint(double x) {
  long whole = (long)__secc_fixed_floor(x);
  return whole + (x - whole > 0.5 || (x - whole == 0.5 && (whole & 1)));
}

#ifdef __SECC_EXTENDED
/* The other functions compute in floating point. */
static __extended __fixed_to_extended(double x) {
  return __real_from_long_fixed(__secc_bits(__secc_settle(x, 48)), -__secc_precision());
}

static double __secc_extended_to_fixed(__extended x) {
  if (x != x) __secc_fault("this function has no real value here");
  if (__ABS(x) >= 0x1p48) __secc_fault("overflow: the result of this function must stay below 2^48");
  enum { kPlaces = __secc_precision() };
  return __secc_real(__SIGNED(__real_to_fixed(x, kPlaces + 1) + 1, 1, 49 + kPlaces), 0.0);
}
#endif
