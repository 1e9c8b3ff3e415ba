// The Tiny Encryption Algorithm (Wheeler and Needham, 1994), on one block.
#include <stdint.h>
#include <stdio.h>

input private uint32_t key[4], block[2];

static uint32_t mix(uint32_t half, uint32_t sum, const uint32_t *keys) {
    return ((half << 4) + keys[0]) ^ (half + sum) ^ ((half >> 5) + keys[1]);
}

int main(void) {
    uint32_t left = block[0], right = block[1];
    for (uint32_t round = 1; round <= 32; round++) {
        left += mix(right, round * 0x9e3779b9, key);
        right += mix(left, round * 0x9e3779b9, key + 2);
    }
    printf("%08x %08x\n", left, right);
}
