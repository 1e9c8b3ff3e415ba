// Comparisons and products of 16-bit values, counted, fit a ring of 32 bits.
// ring: 32
#include <stdint.h>
#include <stdio.h>

input private int16_t a[], b[];

int main(void) {
    int count = 0;
    for (size_t i = 0; i < countof(a); i++) count += (a[i] > b[i]) + (a[i] * b[i] > 0);
    printf("%d\n", count);
}
