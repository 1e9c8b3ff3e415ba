// `pick` is called in over 256 patterns. A shared copy would make the loop's limit private.
#include <stdio.h>

input private int s;

static int pick(int a0, int a1, int a2, int a3, int a4, int a5, int a6, int a7, int a8) {
    return a0;
}

#define P0(...) pick(__VA_ARGS__)
#define P1(...) (P0(1, __VA_ARGS__) + P0(s, __VA_ARGS__))
#define P2(...) (P1(1, __VA_ARGS__) + P1(s, __VA_ARGS__))
#define P3(...) (P2(1, __VA_ARGS__) + P2(s, __VA_ARGS__))
#define P4(...) (P3(1, __VA_ARGS__) + P3(s, __VA_ARGS__))
#define P5(...) (P4(1, __VA_ARGS__) + P4(s, __VA_ARGS__))
#define P6(...) (P5(1, __VA_ARGS__) + P5(s, __VA_ARGS__))
#define P7(...) (P6(1, __VA_ARGS__) + P6(s, __VA_ARGS__))
#define P8(...) (P7(1, __VA_ARGS__) + P7(s, __VA_ARGS__))

int main(void) {
    printf("%d\n", P8(1));
    int total = pick(s, 1, 1, 1, 1, 1, 1, 1, s);
    for (int i = 0; i < pick(3, 1, 1, 1, 1, 1, 1, 1, s); i++) total += i;
    printf("%d\n", total);
    return 0;
}
