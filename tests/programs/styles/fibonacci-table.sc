// g-budget: 96
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    int f[33] = {0, 1};
    for (int i = 2; i <= 32; i++)
        f[i] = f[i - 1] + f[i - 2];
    printf("%d\n", f[n]);
}
