// g-budget: 2600
#include <stdint.h>
#include <stdio.h>

input private uint16_t block[2];
input private uint16_t round_keys[32];

typedef struct { uint16_t left, right; } Block;

static uint16_t shift(uint16_t v, int by) {
    return (uint16_t)(v << by) ^ (uint16_t)(v >> (sizeof v * 8 - by));
}

static Block feistel(Block in, uint16_t key) {
    Block out = {.right = in.left};
    out.left = key ^ shift(in.left, 2) ^ (shift(in.left, 8) & shift(in.left, 1)) ^ in.right;
    return out;
}

int main(void) {
    Block b = {block[0], block[1]};
    size_t round = 0;
    do {
        b = feistel(b, round_keys[round]);
    } while (++round < 32);
    printf("%04x %04x\n", b.left, b.right);
}
