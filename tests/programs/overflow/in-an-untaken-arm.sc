// Only an overflow that C runs is a fault.
#include <stdio.h>

input private int a, b;
input open int big;

static int third(int x) { return x / 3; }

int main(void) {
    int result = 0;
    if (a < 1000) result = third(a * b) + big * big;
    for (int i = 0, power = 1; i < 20 && i < b - 99997; i++, power *= 100) result += power % 7;
    printf("%d\n", result);
}
