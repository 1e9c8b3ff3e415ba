// Unrolled and inlined, each factor is a constant, and the last product is with a single bit.
// g-calls: 1
// needs: specialise
#include <stdint.h>
#include <stdio.h>

input private uint8_t x;

static int times(int left, int right) { return left * right; }

int main(void) {
    int factors[3] = {3, 5, x > 9}, total = 0;
    for (int i = 0; i < 3; i++) total += times(x, factors[i]);
    printf("%d\n", total);
}
