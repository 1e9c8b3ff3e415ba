// g-budget: 48
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    int64_t result = 1;
    for (int i = 2; i <= 16; i++)
        if (i <= n) result = result * i;
    printf("%ld\n", result);
}
