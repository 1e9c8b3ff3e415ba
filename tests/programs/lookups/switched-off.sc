// An index that is far outside, where C does not read.
// g-calls: 96
// needs: split-lookups
#include <stdint.h>
#include <stdio.h>

input private int64_t far[2];
input open uint8_t given[];

int main(void) {
    uint8_t table[256];
    int total = 0;
    for (int k = 0; k < 256; k++) table[k] = (k * k * 31 + k * 17 + 5) % 251;
    for (int k = 0; k < 2; k++) {
        if (far[k] >= 0 && far[k] < 30) total += table[table[far[k]]] + given[far[k]];
    }
    printf("%d\n", total);
    return 0;
}
