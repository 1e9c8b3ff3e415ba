// g-budget: 400
#include <stdint.h>
#include <stdio.h>

input private uint8_t message[];

uint32_t one_at_a_time(const uint8_t *key, size_t length) {
    size_t i = 0;
    uint32_t hash = 0;
    while (i != length) {
        hash += key[i++];
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    hash += hash << 3;
    hash ^= hash >> 11;
    hash += hash << 15;
    return hash;
}

int main(void) {
    printf("%08x\n", one_at_a_time(message, countof(message)));
}
