// The inner product of two private vectors.
#include <inttypes.h>
#include <stdio.h>

#define N 64

input private int16_t a[N];
input private int16_t b[N];

int main(void) {
    int64_t sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i] * b[i];
    printf("%" PRId64 "\n", sum);
    return 0;
}
