// Unsigned sums stay unreduced through the last product, and `decrypt` wraps them.
// -O3: protection = encryption
// -O3: products = 5
#include <stdint.h>
#include <stdio.h>

input private uint32_t x[];

int main(void) {
    uint64_t sum = 0, squares = 0;
    uint32_t short_sum = 0, short_squares = 0;
    for (size_t i = 0; i < countof(x); i++) {
        sum += x[i];
        squares += (uint64_t)x[i] * x[i];
        short_sum += x[i];
        short_squares += x[i] * x[i];
    }
    printf("%lu\n", countof(x) * squares - sum * sum);
    printf("%u\n", (uint32_t)countof(x) * short_squares - short_sum * short_sum);
}
