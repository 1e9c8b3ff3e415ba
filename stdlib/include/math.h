/* The functions need no declaration: see <__math.h>. */
#pragma once

#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT1_2 0.7071067811865476
#define M_SQRT2 1.4142135623730951

typedef float float_t;
typedef double double_t;

/* In fixed point no real is infinite, and these are the largest whole one. */
#define HUGE_VAL __secc_choose(__secc_precision(), 281474976710655.0, 1e999)
#define HUGE_VALF __secc_choose(__secc_precision(), 281474976710655.0, 1e999f)
#define HUGE_VALL HUGE_VAL
#define INFINITY HUGE_VALF
#define NAN __secc_nan_constant()

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-0x7fffffff - 1)
#define FP_ILOGBNAN FP_ILOGB0
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0

/* A subnormal `float` is a normal `double`. */
#define fpclassify(x) __secc_choose(sizeof(x) == 4, fpclassifyf(x), fpclassify(x))
#define isnormal(x) __secc_choose(sizeof(x) == 4, isnormalf(x), isnormal(x))
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
