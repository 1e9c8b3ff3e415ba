// Encrypts one block with Speck32/64.
#include <stdint.h>
#include <stdio.h>

#define ROUNDS 22

input private uint16_t block[2];
input private uint16_t round_keys[ROUNDS];

int main(void) {
    uint16_t x = block[0], y = block[1];
    for (int i = 0; i < ROUNDS; i++) {
        x = (x >> 7) | (x << 9);
        x += y;
        x ^= round_keys[i];
        y = (y << 2) | (y >> 14);
        y ^= x;
    }
    printf("%04x %04x\n", x, y);
    return 0;
}
