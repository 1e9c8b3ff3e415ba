// Sums may be multiplied, and a sum of products scaled by the length.
// -O3: protection = encryption
// -O3: products = 10
#include <stdint.h>
#include <stdio.h>

input private int32_t x[], y[];

int main(void) {
    int64_t n = countof(x), sx = 0, sy = 0, sxx = 0, sxy = 0;
    for (int i = 0; i < n; i++) {
        sx += x[i];
        sy += y[i];
        sxx += (int64_t)x[i] * x[i];
        sxy += (int64_t)x[i] * y[i];
    }
    printf("%ld %ld\n", n * sxx - sx * sx, n * sxy - sx * sy);
}
