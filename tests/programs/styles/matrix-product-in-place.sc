// g-budget: 9300
#include <stdint.h>
#include <stdio.h>

input private int16_t a[8][8];
input private int16_t b[8][8];

static void multiply(int16_t x[8][8], int16_t y[8][8], int16_t product[8][8]) {
    for (size_t i = 0; i < 8; i++)
        for (size_t k = 0; k < 8; k++)
            for (size_t j = 0; j < 8; j++)
                product[i][j] += x[i][k] * y[k][j];
}

int main(void) {
    static int16_t c[8][8];
    multiply(a, b, c);
    for (int i = 0; i < 64; i++)
        printf("%d\n", c[i / 8][i % 8]);
}
