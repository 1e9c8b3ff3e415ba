// So does a product that is compared.
// -O3: protection = oracle
// -O3: products = 1
// -O3: g_calls = 1
#include <stdint.h>
#include <stdio.h>

input private int16_t x, y;

int main(void) {
    printf("%d\n", x * y > 100);
}
