/* The functions of <math.h>, which come before a source as those of <__prelude.h> do.
 *
 * `__secc_settle(x, n)` rounds x to the precision, and promises that it is below 2^n, so that its
 * products are cheap. A constant that a large number multiplies is written 65536 times too large,
 * and so has 16 more bits. */

static double __secc_fabs(double x) { return x < 0 ? -x : x; }
static double __secc_fmin(double x, double y) { return y < x ? y : x; }
static double __secc_fmax(double x, double y) { return y > x ? y : x; }
static double __secc_trunc(double x) { return (long)x; }
static double __secc_round(double x) { return (long)(x + (x < 0 ? -0.5 : 0.5)); }

static double __secc_floor(double x) {
  long whole = (long)x;
  return whole - (whole > x);
}

static double __secc_ceil(double x) {
  long whole = (long)x;
  return whole + (whole < x);
}

/* Bit by bit, so the root of a square is exact. After the point, `rest` is in units of `bit`. */
static double __secc_sqrt(double x) {
  double rest = __secc_settle(x, 48);
  if (rest < 0) __secc_fault("`sqrt` of a negative number");
  double root = 0;
  for (long bit = 1L << 23; bit > 0; bit /= 2) {
    double step = (2 * root + bit) * bit;
    if (rest >= step) {
      rest -= step;
      root += bit;
    }
  }
  for (long parts = 2; 1.0 / parts > 0; parts *= 2) {
    double bit = 1.0 / parts;
    double step = 2 * root + bit;
    rest *= 2;
    if (rest >= step) {
      rest -= step;
      root += bit;
    }
  }
  return __secc_settle(root, 24);
}

/* e^x = 2^k e^r with |r| < 0.36, by Taylor's series. */
static double __secc_exp(double x) {
  double excess = x > 33.27 ? 0x1p47 : 0;
  (void)(excess + excess); /* An overflow, where those are checked. */
  x = __secc_settle(__secc_fmin(__secc_fmax(x, -29), 33.27), 6);
  long k = (long)__secc_settle(x * (1.4426950408889634 * 256) / 256 + 64.5, 7) - 64;
  double r = __secc_settle(x - k * (0.6931471805599453 * 65536) / 65536, 0);
  double sum = 1.0 / 5040 + r * (1.0 / 40320 + r * (1.0 / 362880 + r * (1.0 / 3628800)));
  sum = 1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * __secc_settle(sum, 0)));
  sum = 1 + r * (1 + r * (0.5 + r * __secc_settle(1.0 / 6 + r * __secc_settle(sum, 0), 0)));
  double power = 1L << (k > 0 ? k - 1 : k + 43);
  return 2 * __secc_settle(sum, 1) * (k > 0 ? power : power / 0x1p44);
}

/* log x = k log 2 + 2 atanh((m - 1) / (m + 1)), with m near 1. */
static double __secc_log(double x) {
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

static double __secc_pow(double x, double y) {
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
  double size = __secc_exp(y * __secc_log(__secc_fabs(x)));
  return x < 0 && (n & 1) ? -size : size;
}

static double __secc_tanh(double x) {
  return 1 - 2 / (__secc_exp(2 * __secc_fmin(__secc_fmax(x, -16), 16)) + 1);
}

/* sin(x + h pi) = (-1)^k sin 2u, with |u| near or below pi / 4, by Taylor's series. */
static double __secc_sine(double x, double h) {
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

static double __secc_sin(double x) { return __secc_sine(x, 0); }
static double __secc_cos(double x) { return __secc_sine(x, 0.5); }

static float __secc_fabsf(float x) { return __secc_fabs(x); }
static float __secc_truncf(float x) { return __secc_trunc(x); }
static float __secc_roundf(float x) { return __secc_round(x); }
static float __secc_floorf(float x) { return __secc_floor(x); }
static float __secc_ceilf(float x) { return __secc_ceil(x); }
static float __secc_sqrtf(float x) { return __secc_sqrt(x); }
static float __secc_expf(float x) { return __secc_exp(x); }
static float __secc_logf(float x) { return __secc_log(x); }
static float __secc_tanhf(float x) { return __secc_tanh(x); }
static float __secc_sinf(float x) { return __secc_sin(x); }
static float __secc_cosf(float x) { return __secc_cos(x); }
static float __secc_fminf(float x, float y) { return __secc_fmin(x, y); }
static float __secc_fmaxf(float x, float y) { return __secc_fmax(x, y); }
static float __secc_powf(float x, float y) { return __secc_pow(x, y); }

static double __secc_fabsl(double x) { return __secc_fabs(x); }
static double __secc_truncl(double x) { return __secc_trunc(x); }
static double __secc_roundl(double x) { return __secc_round(x); }
static double __secc_floorl(double x) { return __secc_floor(x); }
static double __secc_ceill(double x) { return __secc_ceil(x); }
static double __secc_sqrtl(double x) { return __secc_sqrt(x); }
static double __secc_expl(double x) { return __secc_exp(x); }
static double __secc_logl(double x) { return __secc_log(x); }
static double __secc_tanhl(double x) { return __secc_tanh(x); }
static double __secc_sinl(double x) { return __secc_sin(x); }
static double __secc_cosl(double x) { return __secc_cos(x); }
static double __secc_fminl(double x, double y) { return __secc_fmin(x, y); }
static double __secc_fmaxl(double x, double y) { return __secc_fmax(x, y); }
static double __secc_powl(double x, double y) { return __secc_pow(x, y); }
