// The product of two private matrices.
#include <inttypes.h>
#include <stdio.h>

#define N 8

input private int16_t a[N][N];
input private int16_t b[N][N];

int main(void) {
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            int64_t sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
            printf(" %" PRId64, sum);
        }
        putchar('\n');
    }
    return 0;
}
