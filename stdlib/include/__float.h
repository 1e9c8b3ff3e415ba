/* IEEE 754 arithmetic on integers. The compiler calls these routines for C's operators.
 *
 * Only our own headers have the two types below, and the operations on `__wide` that
 * support/ir/reals.h describes. A `__wide` has 128 bits and wraps, and its `/` and `%` are unsigned.
 * Every range follows from intervals alone, so nothing here needs a check or can fault.
 * A function whose name starts with `__real_` stays a call, unless its arguments are constants. */
#pragma once

typedef long long long __wide;
typedef long float __extended;

/* The formats, with the bits of their significand and exponent. <math.h> computes in the last. */
#define __TYPE_float float
#define __TYPE_double double
#define __TYPE_extended __extended
#define __P_float 24
#define __P_double 53
#define __P_extended 60
#define __E_float 8
#define __E_double 11
#define __E_extended 15

#define __JOIN(a, b) a##b
#define __TYPE(F) __JOIN(__TYPE_, F)
#define __P(F) __JOIN(__P_, F)
#define __E(F) __JOIN(__E_, F)
#define __BIT(n) ((__wide)1 << (n))
#define __BIAS(F) ((1 << (__E(F) - 1)) - 1)
#define __TOP(F) ((1 << __E(F)) - 1)
#define __INFINITY(F) ((__wide)__TOP(F) << (__P(F) - 1))
#define __SIGN(F) __BIT(__P(F) + __E(F) - 1)
#define __REAL(F, bits) __secc_real(bits, (__TYPE(F))0)
/* A shift by this much takes a significand below a quarter of its last place. */
#define __FAR(F) (__P(F) < 29 ? 31 : 63)
#define __SIGNED(x, first, width) \
  (__secc_field((x) + __BIT((first) + (width) - 1), first, width) - __BIT((width) - 1))

/* Declares the parts of x. Its magnitude is `Digits` 2^(`Scale` - P + 1), and also `Normalised`
 * 2^(`Exponent` - P + 1) unless it is zero. What is not used costs nothing. */
#define __UNPACK(F, x)                                                          \
  __wide x##Bits = __secc_bits(x);                                              \
  __wide x##Sign = __secc_field(x##Bits, __P(F) + __E(F) - 1, 1);               \
  __wide x##Field = __secc_field(x##Bits, __P(F) - 1, __E(F));                  \
  __wide x##Fraction = __secc_field(x##Bits, 0, __P(F) - 1);                    \
  __wide x##IsNormal = x##Field > 0, x##IsSpecial = x##Field >= __TOP(F);       \
  __wide x##Class = x##Field + (x##Fraction > 0);                               \
  __wide x##IsZero = x##Class < 1, x##IsNan = x##Class > __TOP(F);              \
  __wide x##Digits = x##Fraction + (x##IsNormal << (__P(F) - 1));               \
  __wide x##Scale = x##Field - x##IsNormal + (1 - __BIAS(F));                   \
  __wide x##Normalised = __secc_normalised(x##Digits, __P(F));                  \
  __wide x##Exponent = x##Scale - __secc_zeros(x##Digits, __P(F))

/* What takes an exponent of format F to zero, or with priority to infinity. */
#define __FORCE(F, isZero, isSpecial) \
  (((__wide)(isSpecial) << (__E(F) + 3)) - ((__wide)(isZero) << (__E(F) + 1)))

/* A magnitude, as `__secc_rounded` gives it, with its sign. A NaN has the magnitude of infinity. */
#define __WITH_SIGN(F, sign, size, isNan) \
  __REAL(F, (size) + ((__wide)(isNan) << (__P(F) - 2)) - ((__wide)(sign) << (__P(F) + __E(F) - 1)))

/* The magnitude that is nearest to m 2^exponent. Unless that is subnormal, m has `fewest` to `most` bits. */
#define __NEAREST(F, m, exponent, fewest, most) \
  __secc_rounded(m, 2 - __BIAS(F) - __P(F) - (exponent), fewest, most, __P(F), __P(F) + __E(F) - 1)

/* The whole part of an unpacked |x| 2^places. From 2^(63 + most) on it stays near that. */
#define __WHOLE(F, x, places, most)                                                          \
  __secc_shift(__secc_field(__secc_shift(x##Digits, x##Scale + (places) + 1, 63), __P(F), 63), \
               x##Scale + (places) - 62, most)

/* One step of shifting x to the left by `__FAR` - n, or by nothing if `isFar`. It takes a digit of
 * one or two bits of n, since a narrow test costs less than one of the whole count. */
#define __LEFT_IF(x, moves, j, k) (((moves) > (j) ? (x) : 0) * ((__BIT(k) - 1) << (j) * (k)))
#define __LEFT_BY(x, moves, k) \
  ((x) + __LEFT_IF(x, moves, 0, k) + __LEFT_IF(x, moves, 1, k) + __LEFT_IF(x, moves, 2, k))
#define __LEFT_BY_DIGIT(x, n, isFar, first, bits) \
  __LEFT_BY(x, (__BIT(bits) - 1) * (1 - (isFar)) - __secc_field(n, first, bits), 1 << (first))

enum { __TOWARDS_ZERO, __DOWNWARDS, __UPWARDS, __HALF_AWAY, __HALF_EVEN };

/* An unpacked x of the format `From`, times 2^n. */
#define __SCALED(From, To, x, n, fewest)                                                      \
  __WITH_SIGN(To, x##Sign,                                                                    \
              __NEAREST(To, x##Digits,                                                        \
                        x##Scale + (n) + 1 - __P(From) + __FORCE(extended, 0, x##IsSpecial),  \
                        fewest, __P(From)),                                                   \
              x##IsNan)

#define __CONVERSION(From, To)                                            \
  static __TYPE(To) __real_##From##_to_##To(__TYPE(From) x) {             \
    __UNPACK(From, x);                                                    \
    return __SCALED(From, To, x, 0, __E(From) < __E(To) ? 1 : __P(From)); \
  }

#ifdef __SECC_EXTENDED
#define __F extended
#include <__float_format.h>
#undef __F
#endif

#ifndef __SECC_FIXED_POINT
#define __F float
#include <__float_format.h>
#undef __F
#define __F double
#include <__float_format.h>
#undef __F
#include <__float_digits.h>

__CONVERSION(float, double)
__CONVERSION(double, float)
#ifdef __SECC_EXTENDED
__CONVERSION(float, extended)
__CONVERSION(double, extended)
__CONVERSION(extended, float)
__CONVERSION(extended, double)
#endif
#endif
