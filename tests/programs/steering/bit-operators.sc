// Masks, shifts and rotations by the host's values.
#include <stdint.h>
#include <stdio.h>

input private uint8_t x, y;
input open uint8_t mask, count;

int main(void) {
    unsigned places = count & 7;
    printf("%d %d\n", ((x & mask) ^ y) > 9, (x | mask) ^ (y ^ mask));
    printf("%d %d %d\n", x << places, x >> places, mask << (y & 7));
    printf("%d\n", (uint8_t)(x << places | x >> (8 - places)) > y);
}
