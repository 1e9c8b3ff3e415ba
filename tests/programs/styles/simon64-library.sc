// g-budget: 7100
#include <secure.h>
#include <stdio.h>

input private uint32_t block[2];
input private uint32_t round_keys[];

int main(void) {
    for (size_t i = 0; i < countof(round_keys); i++) {
        uint32_t x = block[0];
        uint32_t f = (secure_rotl32(x, 1) & secure_rotl32(x, 8)) ^ secure_rotl32(x, 2);
        block[0] = block[1] ^ f ^ round_keys[i];
        block[1] = x;
    }
    printf("%08x %08x\n", block[0], block[1]);
}
