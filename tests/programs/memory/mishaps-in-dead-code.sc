// Each loop or recursion ends in C, and would not in passes that are switched off.
#include <stdio.h>
input private int x;
static const int steps[] = {1, 2, 3};

static int width(int q) {
    int bits = 0;
    while (q != 0) {
        q >>= 1;
        bits++;
    }
    return bits;
}
static int depth(long q) { return q == 0 ? 0 : 1 + depth(q >> 1); }
static long twice(long q) { return q + q; }

int main(void) {
    int shifted = 0, added = 0, walked = 0, divided = 0;
    for (int i = 0, p = 1; i < 34 && p < x; i++, p <<= 1) shifted += width(p);
    long p = 1;
    for (int i = 0; i < 66 && p < x; i++, p = twice(p)) added += depth(p);
    for (int i = 0; i < 4 && i * 40 < x; i++)
        for (int at = 0; at < 10; at += steps[i]) walked++;
    for (int i = 3; i >= 0 && i * 99 > x; i--)
        for (int at = 12 / i * i; at != 0; at -= i) divided++;
    printf("%d %d %d %d\n", shifted, added, walked, divided);
}
