// flags: --strict
#include <secure.h>
#include <stdio.h>

input private uint32_t squares[7];
input private int32_t a[3];
input private int32_t b[3];

int main(void) {
    for (int i = 0; i < 7; i++)
        printf("%d\n", secure_isqrt(squares[i]));
    for (int i = 0; i < 3; i++)
        printf("%d %d\n", secure_fixed_mul(a[i], b[i], 8), secure_fixed_div(a[i], b[i], 8));
    return 0;
}
