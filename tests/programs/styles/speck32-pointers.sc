// g-budget: 1500
#include <stdint.h>
#include <stdio.h>

input private uint16_t block[2];
input private uint16_t round_keys[];

static uint32_t rotate_left(uint32_t v, unsigned n) {
    return ((v << n) | (v >> (16 - n))) & 0xffff;
}

static void speck_round(uint32_t *x, uint32_t *y, uint32_t key) {
    *x = ((rotate_left(*x, 9) + *y) % 65536) ^ key;
    *y = rotate_left(*y, 2) ^ *x;
}

int main(void) {
    uint32_t x = block[0], y = block[1];
    const uint16_t *key = round_keys, *end = round_keys + countof(round_keys);
    while (key != end)
        speck_round(&x, &y, *key++);
    printf("%04x %04x\n", x, y);
}
