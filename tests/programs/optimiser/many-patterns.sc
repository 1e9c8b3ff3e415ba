// The arguments are private in 2^18 patterns, far too many for a copy each.
#include <stdio.h>

input private int secret;
input open int depth;

static int rotate(int d, int a0, int a1, int a2, int a3, int a4, int a5, int a6, int a7,
                  int a8, int a9, int a10, int a11, int a12, int a13, int a14, int a15, int a16, int a17) {
    if (d == 0) return a0 + 2 * a1 + a17;
    return rotate(d - 1, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a0) +
           rotate(d - 1, secret, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17);
}

int main(void) {
    printf("%d\n", rotate(depth, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17));
    return 0;
}
