// g-budget: 9300
#include <stdint.h>
#include <stdio.h>

input private int16_t a[][8];
input private int16_t b[][8];

int main(void) {
    for (size_t i = 0; i < countof(a); i++)
        for (size_t j = 0; j < 8; j++) {
            long sum = 0;
            for (size_t k = 0; k < countof(b); k++)
                sum += (long)a[i][k] * b[k][j];
            printf("%ld\n", sum);
        }
}
