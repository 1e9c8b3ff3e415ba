// flags: -fwrapv
#include <stdio.h>
#include <stdlib.h>

input private int a, b;
input private long wide;
input open int big;

int main(void) {
    int hash = 0;
    for (int i = 0; i < 8; i++) hash = hash * 131 + a;
    printf("%d %d %d %d\n", hash, a * b / 1000, a * b < 0, big * big % 1000);
    printf("%ld %d %ld\n", wide + wide, wide + 1 < wide, (long)(a * b));
    printf("%ld %d\n", -(wide + 1), 2147483647 + big - b > 0);
}
