/* The functions of <math.h>. The compiler puts this before a source that names one of them, and then
 * `__MATH_sin(sinf, float)` and its like for each name. It takes an `f` that the program does not
 * define as `__secc_f`. In fixed point the type is always `double`.
 *
 * `__secc_like(x, y)` is x, but private if y is. With it no open argument steers private work. */

#include <__float.h>
#ifdef __SECC_EXTENDED
#include <__extended_math.h>
#endif

#define __UNARY(f, T, result) static T __secc_##f(T x) { return result; }
#define __BINARY(f, T, result) \
  static T __secc_##f(T x, T y) { x = __secc_like(x, y), y = __secc_like(y, x); return result; }
#define __GIVES(R, f, T, result) static R __secc_##f(T x) { return result; }
#define __WIDE_1(f, T, routine) __UNARY(f, T, __OUT(T, routine(__IN(x))))
#define __WIDE_2(f, T, routine) __BINARY(f, T, __OUT(T, routine(__IN(x), __IN(y))))

#ifdef __SECC_FIXED_POINT
#include <__fixed_math.h>

#define __IN(x) __fixed_to_extended(x)
#define __OUT(T, x) __secc_extended_to_fixed(x)
#define __WHOLE_BY(T, x, name, direction) __secc_fixed_##name(x)
#define __REMQUO(T, x, y, quotient) __secc_fixed_rest(x, y, 1, quotient)
#define __COPYSIGN(T, x, y) (((x) < 0) != ((y) < 0) ? -(x) : (x))
#define __CLASS(T, x) ((x) == 0 ? 2 : 4)
#define __IS_NAN(T, x) 0
#define __IS_FINITE(T, x) 1

#define __MATH_cos(f, T) __UNARY(f, T, __secc_fixed_cos(x))
#define __MATH_exp(f, T) __UNARY(f, T, __secc_fixed_exp(x))
#define __MATH_fabs(f, T) __UNARY(f, T, __secc_fixed_fabs(x))
#define __MATH_log(f, T) __UNARY(f, T, __secc_fixed_log(x))
#define __MATH_sin(f, T) __UNARY(f, T, __secc_fixed_sin(x))
#define __MATH_sqrt(f, T) __UNARY(f, T, __secc_fixed_sqrt(x))
#define __MATH_tanh(f, T) __UNARY(f, T, __secc_fixed_tanh(x))
#define __MATH_fmax(f, T) static T __secc_##f(T x, T y) { return __secc_fixed_fmax(x, y); }
#define __MATH_fmin(f, T) static T __secc_##f(T x, T y) { return __secc_fixed_fmin(x, y); }
#define __MATH_pow(f, T) static T __secc_##f(T x, T y) { return __secc_fixed_pow(x, y); }
#define __MATH_fmod(f, T) __BINARY(f, T, __secc_fixed_rest(x, y, 0, 0))
#define __MATH_fma(f, T) static T __secc_##f(T x, T y, T z) { return x * y + z; }
#define __MATH_signbit(f, T) __GIVES(int, f, T, x < 0)
#define __MATH_nan(f, T) \
  static T __secc_##f(const char *tag) { __secc_fault("fixed point has no NaN"); }
#define __MATH_nextafter(f, T) __BINARY(f, T, x + ((y > x) - (y < x)) * __secc_real(1, x))

#else

#define __IN(x) ((__extended)(x))
#define __OUT(T, x) ((T)(x))
#define __WHOLE_BY(T, x, name, direction) __real_round_##T(x, direction)
#define __REMQUO(T, x, y, quotient) ((T)__real_remquo(x, y, quotient))
#define __COPYSIGN(T, x, y) __copysign_##T(x, y)
#define __IS_NAN(T, x) (__size_##T(x) > __INFINITY(T))
#define __IS_FINITE(T, x) (__size_##T(x) < __INFINITY(T))
#define __CLASS(T, x)                                                         \
  (__IS_NAN(T, x) ? 0 : !__IS_FINITE(T, x) ? 1 : __size_##T(x) < 1 ? 2 \
                      : __size_##T(x) < __BIT(__P(T) - 1) ? 3 : 4)

#define __MATH_cos(f, T) __WIDE_1(f, T, __real_cos)
#define __MATH_exp(f, T) __WIDE_1(f, T, __real_exp)
#define __MATH_log(f, T) __WIDE_1(f, T, __real_log)
#define __MATH_sin(f, T) __WIDE_1(f, T, __real_sin)
#define __MATH_tanh(f, T) __WIDE_1(f, T, __real_tanh)
#define __MATH_fmod(f, T) __WIDE_2(f, T, __real_fmod)
#define __MATH_pow(f, T) __WIDE_2(f, T, __real_pow)
#define __MATH_fabs(f, T) __UNARY(f, T, __fabs_##T(x))
#define __MATH_sqrt(f, T) __UNARY(f, T, __real_sqrt_##T(x))
#define __MATH_fmax(f, T) __BINARY(f, T, y > x || __IS_NAN(T, x) ? y : x)
#define __MATH_fmin(f, T) __BINARY(f, T, y < x || __IS_NAN(T, x) ? y : x)
#define __MATH_signbit(f, T) __GIVES(int, f, T, __signbit_##T(x))
#define __MATH_nan(f, T) \
  static T __secc_##f(const char *tag) { return __REAL(T, __INFINITY(T) + __BIT(__P(T) - 2)); }
#define __MATH_fma(f, T)                                       \
  static T __secc_##f(T x, T y, T z) {                         \
    x = __secc_like(__secc_like(x, y), z);                     \
    return __real_fma(x, __secc_like(y, x), __secc_like(z, x)); \
  }
#define __MATH_nextafter(f, T)                                                  \
  __BINARY(f, T, x == y ? y : !(x < y || x > y) ? x + y                         \
               : x == 0 ? __copysign_##T(__REAL(T, 1), y)                       \
               : __REAL(T, __secc_bits(x) + ((x < y) == (x > 0) ? 1 : -1)))
#endif

#define __MATH_acos(f, T) __WIDE_1(f, T, __real_acos)
#define __MATH_acosh(f, T) __WIDE_1(f, T, __real_acosh)
#define __MATH_asin(f, T) __WIDE_1(f, T, __real_asin)
#define __MATH_asinh(f, T) __WIDE_1(f, T, __real_asinh)
#define __MATH_atan(f, T) __WIDE_1(f, T, __real_atan)
#define __MATH_atanh(f, T) __WIDE_1(f, T, __real_atanh)
#define __MATH_cbrt(f, T) __WIDE_1(f, T, __real_cbrt)
#define __MATH_cosh(f, T) __WIDE_1(f, T, __real_cosh)
#define __MATH_erf(f, T) __WIDE_1(f, T, __real_erf)
#define __MATH_erfc(f, T) __WIDE_1(f, T, __real_erfc)
#define __MATH_exp2(f, T) __WIDE_1(f, T, __real_exp2)
#define __MATH_expm1(f, T) __WIDE_1(f, T, __real_expm1)
#define __MATH_lgamma(f, T) __WIDE_1(f, T, __real_lgamma)
#define __MATH_log10(f, T) __WIDE_1(f, T, __real_log10)
#define __MATH_log1p(f, T) __WIDE_1(f, T, __real_log1p)
#define __MATH_log2(f, T) __WIDE_1(f, T, __real_log2)
#define __MATH_sinh(f, T) __WIDE_1(f, T, __real_sinh)
#define __MATH_tan(f, T) __WIDE_1(f, T, __real_tan)
#define __MATH_tgamma(f, T) __WIDE_1(f, T, __real_tgamma)
#define __MATH_atan2(f, T) __WIDE_2(f, T, __real_atan2)
#define __MATH_hypot(f, T) __WIDE_2(f, T, __real_hypot)

#define __MATH_trunc(f, T) __UNARY(f, T, __WHOLE_BY(T, x, trunc, __TOWARDS_ZERO))
#define __MATH_floor(f, T) __UNARY(f, T, __WHOLE_BY(T, x, floor, __DOWNWARDS))
#define __MATH_ceil(f, T) __UNARY(f, T, __WHOLE_BY(T, x, ceil, __UPWARDS))
#define __MATH_round(f, T) __UNARY(f, T, __WHOLE_BY(T, x, round, __HALF_AWAY))
#define __MATH_rint(f, T) __UNARY(f, T, __WHOLE_BY(T, x, rint, __HALF_EVEN))
#define __MATH_lround(f, T) __GIVES(long, f, T, __WHOLE_BY(T, x, round, __HALF_AWAY))
#define __MATH_lrint(f, T) __GIVES(long, f, T, __WHOLE_BY(T, x, rint, __HALF_EVEN))
#define __MATH_llround __MATH_lround
#define __MATH_llrint __MATH_lrint
#define __MATH_nearbyint __MATH_rint
#define __MATH_modf(f, T)                                      \
  static T __secc_##f(T x, T *whole) {                         \
    T part = *whole = __WHOLE_BY(T, x, trunc, __TOWARDS_ZERO); \
    part = part == x ? 0 : x - part;                           \
    return __COPYSIGN(T, part, x);                             \
  }

#define __MATH_remquo(f, T)                                                     \
  static T __secc_##f(T x, T y, int *quotient) {                                \
    return __REMQUO(T, __secc_like(x, y), __secc_like(y, x), quotient);         \
  }
#define __MATH_remainder(f, T) __BINARY(f, T, __REMQUO(T, x, y, &(int){0}))
#define __MATH_copysign(f, T) __BINARY(f, T, __COPYSIGN(T, x, y))
#define __MATH_fdim(f, T) __BINARY(f, T, x <= y ? 0 : x - y)
#define __MATH_nexttoward(f, T) __MATH_nextafter(f, T)

#define __SCALES(f, T, N) \
  static T __secc_##f(T x, N n) { return __OUT(T, __real_ldexp(__IN(__secc_like(x, n)), __secc_like(n, x))); }
#define __MATH_ldexp(f, T) __SCALES(f, T, int)
#define __MATH_scalbn __MATH_ldexp
#define __MATH_scalbln(f, T) __SCALES(f, T, long)
#define __MATH_frexp(f, T)                                \
  static T __secc_##f(T x, int *exponent) {               \
    __extended wide = __IN(x);                            \
    __wide n = (__wide)__real_exponent(wide, -1) + 1;     \
    *exponent = n;                                        \
    return __OUT(T, __real_ldexp(wide, -n));              \
  }
#define __MATH_ilogb(f, T) \
  __GIVES(int, f, T, __CLASS(T, x) == 1 ? 0x7fffffff : __real_exponent(__IN(x), -0x7fffffff - 1))
#define __MATH_logb(f, T) \
  __UNARY(f, T, x == 0 ? __OUT(T, -__HUGE) : __IS_FINITE(T, x) ? __real_exponent(__IN(x), 0) : x * x)

#define __MATH_fpclassify(f, T) __GIVES(int, f, T, __CLASS(T, x))
#define __MATH_isnormal(f, T) __GIVES(int, f, T, __CLASS(T, x) == 4)
#define __MATH_isnan(f, T) __GIVES(int, f, T, __IS_NAN(T, x))
#define __MATH_isfinite(f, T) __GIVES(int, f, T, __IS_FINITE(T, x))
#define __MATH_isinf(f, T) __GIVES(int, f, T, __CLASS(T, x) != 1 ? 0 : x < 0 ? -1 : 1)
#define __MATH_islessgreater(f, T) static int __secc_##f(T x, T y) { return x < y || x > y; }
#define __MATH_isunordered(f, T) \
  static int __secc_##f(T x, T y) { return __IS_NAN(T, x) || __IS_NAN(T, y); }
