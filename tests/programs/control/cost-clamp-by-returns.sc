// Each comparison merges with its multiplexer.
// g-calls: 2
#include <stdio.h>

input private short x, low, high;

static int clamp(int v, int lo, int hi) {
    if (v < lo) return lo;
    if (v > hi) return hi;
    return v;
}

int main(void) {
    printf("%d\n", clamp(x, low, high));
    return 0;
}
