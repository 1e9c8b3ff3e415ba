// 256 entries are 16 rows of 16.
// g-calls: 30
// needs: split-lookups
#include <stdint.h>
#include <stdio.h>

input private uint8_t i;

int main(void) {
    uint8_t table[256];
    for (int k = 0; k < 256; k++) table[k] = (k * k * 31 + k * 17 + 5) % 251;
    printf("%d\n", table[i]);
    return 0;
}
