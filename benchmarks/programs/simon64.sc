// Encrypts one block with SIMON64/128.
#include <stdint.h>
#include <stdio.h>

#define ROUNDS 44
#define ROTATE(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
#define F(x) ((ROTATE(x, 1) & ROTATE(x, 8)) ^ ROTATE(x, 2))

input private uint32_t block[2];
input private uint32_t round_keys[ROUNDS];

int main(void) {
    uint32_t x = block[0], y = block[1];
    for (int i = 0; i < ROUNDS; i += 2) {
        y ^= F(x) ^ round_keys[i];
        x ^= F(y) ^ round_keys[i + 1];
    }
    printf("%08x %08x\n", x, y);
    return 0;
}
