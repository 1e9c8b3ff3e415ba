// Encrypts one block with Simon32/64.
#include <stdint.h>
#include <stdio.h>

#define ROUNDS 32

input private uint16_t block[2];
input private uint16_t round_keys[ROUNDS];

static uint16_t rotate(uint16_t x, int n) {
    return (x << n) | (x >> (16 - n));
}

int main(void) {
    uint16_t x = block[0], y = block[1];
    for (int i = 0; i < ROUNDS; i++) {
        uint16_t next = y ^ (rotate(x, 1) & rotate(x, 8)) ^ rotate(x, 2) ^ round_keys[i];
        y = x;
        x = next;
    }
    printf("%04x %04x\n", x, y);
    return 0;
}
