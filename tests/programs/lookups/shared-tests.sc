// Many reads at one index, or near it, share the tests of one scan, so they are left alone.
// g-calls: 129
#include <stdint.h>
#include <stdio.h>

input private uint8_t i, j;
input open int passes;

int main(void) {
    static uint8_t table[88], rows[20][64];
    for (int k = 0; k < 88; k++) table[k] = k * k * 31 % 251;
    for (int k = 0; k < 20 * 64; k++) rows[k / 64][k % 64] = k * k % 251;
    for (int k = 0; k < 24; k++) printf("%d ", table[(i & 63) + k]);
    for (int k = 0; k < passes; k++) printf("%d ", rows[k][j]);
    return 0;
}
