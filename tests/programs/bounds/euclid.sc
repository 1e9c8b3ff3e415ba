// A remainder is no larger than its dividend, even where the divisor is 0.
// bounds: 15
#include <stdint.h>
#include <stdio.h>

input private int8_t first, second;
input open int passes;

int main(void) {
    int a = first, b = second;
    for (int i = 0; i < passes; i++)
        if (b != 0) {
            int rest = a % b;
            a = b;
            b = rest;
        }
    printf("%d\n", a);
}
