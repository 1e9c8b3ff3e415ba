// Only the entries that the index can reach count: 3 tests here, after 1 for the choice.
// g-calls: 4
#include <stdint.h>
#include <stdio.h>

input private uint8_t i;

int main(void) {
    uint8_t table[256];
    for (int k = 0; k < 256; k++) table[k] = (k * k * 31 + k * 17 + 5) % 251;
    printf("%d\n", table[i > 9 ? 190 : 193]);
    return 0;
}
