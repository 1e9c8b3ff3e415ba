// Products of two such values, and their quotients and shifts, are wider than a private cell.
#include <stdio.h>

input private long a;
input private unsigned long b;

static void show(unsigned __int128 x) { printf("%lx %lx\n", (long)(x >> 64), (long)x); }

int main(void) {
    __int128 x = (__int128)a * b;
    unsigned __int128 y = (unsigned __int128)b * b;
    show(y * y + ~y);
    show(y << (b & 127));
    show((y > 5 ? y : ~y) << 121);
    show(-x >> (a & 127));
    show(x * -3);
    show(y % 1000000007);
    show(x / (a | 1));
    return 0;
}
