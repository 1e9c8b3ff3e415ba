// g-budget: 48
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    int64_t running = 1, result = 1;
    for (int i = 1; i <= 16; i++) {
        running *= i;
        if (i == n) result = running;
    }
    printf("%ld\n", result);
}
