// Any number of 16-bit products.
#include <stdint.h>
#include <stdio.h>

input private uint16_t a[];
input private uint16_t b[];

int main(void) {
    for (size_t i = 0; i < countof(a); i++)
        printf("%u\n", (uint16_t)((uint32_t)a[i] * b[i]));
    return 0;
}
