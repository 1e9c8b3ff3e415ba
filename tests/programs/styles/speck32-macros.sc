// g-budget: 1500
#include <stdint.h>
#include <stdio.h>

typedef uint16_t u16;
#define ROR(x, r) ((u16)(((x) >> (r)) | ((x) << (16 - (r)))))
#define ROL(x, r) ((u16)(((x) << (r)) | ((x) >> (16 - (r)))))
#define R(x, y, k) (x = ROR(x, 7), x += y, x ^= k, y = ROL(y, 2), y ^= x)

input private u16 block[2];
input private u16 round_keys[22];

void encrypt(const u16 plain[2], u16 cipher[2], const u16 *keys) {
    cipher[0] = plain[0];
    cipher[1] = plain[1];
    for (unsigned i = 0; i < 22; ++i)
        R(cipher[0], cipher[1], keys[i]);
}

int main(void) {
    u16 out[2];
    encrypt(block, out, round_keys);
    printf("%04x %04x\n", out[0], out[1]);
}
