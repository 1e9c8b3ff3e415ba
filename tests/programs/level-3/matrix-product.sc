// A matrix product of a run-time size, with sums that wrap.
// -O3: protection = encryption
// -O3: products = 8
#include <stdint.h>
#include <stdio.h>

input private uint32_t a[], b[];
input open int n;

int main(void) {
    static uint32_t c[16];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    for (int i = 0; i < n * n; i++) printf("%u\n", c[i]);
}
