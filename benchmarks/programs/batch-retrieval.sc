// Any number of queries to one table of 16 pairs.
#include <stdint.h>
#include <stdio.h>

input private uint16_t keys[16];
input private uint16_t values[16];
input private uint16_t queries[];

int main(void) {
    for (size_t q = 0; q < countof(queries); q++) {
        uint16_t found = 0;
        for (int i = 0; i < 16; i++)
            if (keys[i] == queries[q]) found = values[i];
        printf("%u\n", found);
    }
    return 0;
}
