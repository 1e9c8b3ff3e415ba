// flags: -DLEVEL=2 -DVERBOSE
#include <stdio.h>
#include "preprocessor.h"
#define HEADER "preprocessor.h"
#include HEADER

#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
#define JOIN(a, b) a##b
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SAY(format, ...) printf(format "\n", __VA_ARGS__)
#define SWAP(type, a, b) do { type t = a; a = b; b = t; } while (0)

#define AS_NAME(name, price) name,
#define AS_PRICE(name, price) [name] = price,
enum { FRUITS(AS_NAME) };
static const int prices[] = { FRUITS(AS_PRICE) };

#if LEVEL > 2 || !defined(VERBOSE)
#  error not this group
#elif LEVEL * 2 == 4 && defined VERBOSE && UNKNOWN == 0 && -1 > 0u && 'a' == 97
#  ifdef UNKNOWN
     Skipped text needn't be C.
#  else
#    define MODE second
#  endif
#else
#  define MODE third
#endif

input private int offer;

int main(void) {
    int price1 = prices[PLUM], price2 = offer;
    if (price1 < price2) SWAP(int, JOIN(price, 1), JOIN(price, 2)); else price2 = 0;
    SAY("%d %d", MAX(MAX(price1, 1), prices[PEAR]), price2);
    SAY("%s %s %s %d", TEXT(MODE), QUOTE(MODE), QUOTE( a  +  "b\n" ), __LINE__);
#define price1 (price1 + 1)
    SAY("%d", price1);
#undef price1
#ifndef price1
    SAY("%d %s", price1, __func__);
#endif
    return 0;
}
