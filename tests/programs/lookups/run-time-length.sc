// Open inputs of any length; a short one is scanned in one round trip.
// g-calls: 131
// needs: split-lookups
#include <stdint.h>
#include <stdio.h>

input open int16_t table[];
input open uint64_t few[];
input private uint8_t places[];
input private uint64_t wide;

int main(void) {
    for (size_t k = 0; k < countof(places); k++) printf("%d ", table[places[k]]);
    printf("%d %llu\n", table[wide], (unsigned long long)few[wide]);
    return 0;
}
