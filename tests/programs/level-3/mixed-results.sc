// Products may be scaled, subtracted, cancelled, narrowed, printed twice, and mixed with other results.
// -O3: protection = encryption
#include <stdint.h>
#include <stdio.h>

input private int16_t a[], b[];
input private uint64_t wide[2];
input open int8_t scale;

int main(void) {
    int64_t sum = 0, plain = 0;
    printf("%d rows, first %d\n", (int)countof(a), a[0]);
    for (size_t i = 0; i < countof(a); i++) {
        sum -= a[i] * b[i];
        plain += a[i];
        printf("%ld %ld\n", sum, plain);
    }
    printf("%ld %ld %ld\n", sum, sum, -1000 * sum + plain - 7);
    printf("%ld %ld\n", scale * sum, (int64_t)a[0] * b[1] - (int64_t)b[1] * a[0]);
    printf("%d %d %u\n", (int8_t)sum, (uint16_t)(3 * sum), (uint32_t)sum);
    printf("%lu %lu\n", wide[0] * wide[1], wide[0] * wide[0] * 0x9e3779b9 - wide[1]);
    printf("last %d\n", b[0]);
}
