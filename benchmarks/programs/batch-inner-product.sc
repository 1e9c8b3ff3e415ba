// The inner product of two private vectors of any length.
#include <inttypes.h>
#include <stdio.h>

input private int16_t a[];
input private int16_t b[];

int main(void) {
    int64_t sum = 0;
    for (size_t i = 0; i < countof(a); i++)
        sum += a[i] * b[i];
    printf("%" PRId64 "\n", sum);
    return 0;
}
