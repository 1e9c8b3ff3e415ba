/* The functions need no declaration: see <__math.h>. */
#pragma once

#define M_E 2.718281828459045
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_SQRT2 1.4142135623730951

/* No real is infinite. These are the largest whole one. */
#define HUGE_VAL 281474976710655.0
#define INFINITY HUGE_VAL
