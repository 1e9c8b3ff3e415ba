// Only a window of cells is remembered, and this array goes round it.
// g-calls: 4026
// needs: remember-bits
#include <stdint.h>
#include <stdio.h>

input private uint8_t x[];

int main(void) {
    long sum = 0;
    for (size_t i = 3; i < countof(x); i++) sum += x[i] ^ x[i - 3];
    printf("%ld\n", sum);
}
