#include <stdint.h>
#include <stdio.h>

input private uint16_t b;
input private uint8_t e;
input open uint16_t m;

int main(void) {
    uint32_t r = 1, x = b % m;
    for (uint8_t k = e; k; k >>= 1)
        bound(8) {
            if (k & 1)
                r = r * x % m;
            x = x * x % m;
        }
    printf("%u\n", r);
}
