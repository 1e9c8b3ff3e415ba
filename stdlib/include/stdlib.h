/* exit, abort, malloc, calloc, realloc, free and qsort are built in. <__prelude.h> has abs, and the
 * loops of qsort. */
#ifndef __SECC_STDLIB_H
#define __SECC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t, lldiv_t;

static div_t __secc_div(int __a, int __b) { return (div_t){__a / __b, __a % __b}; }
static ldiv_t __secc_ldiv(long __a, long __b) { return (ldiv_t){__a / __b, __a % __b}; }
static lldiv_t __secc_lldiv(long __a, long __b) { return __secc_ldiv(__a, __b); }

#endif
