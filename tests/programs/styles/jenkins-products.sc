// g-budget: 400
#include <stdint.h>
#include <stdio.h>

input private uint8_t message[4];

int main(void) {
    unsigned h = 0;
    for (const uint8_t *p = message; p < message + 4; ++p) {
        h = (h + *p) * 1025u;
        h = h ^ (h / 64);
    }
    h *= 9;
    h = (h ^ (h >> 11)) * 32769u;
    printf("%08x\n", h);
}
