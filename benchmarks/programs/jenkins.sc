// Jenkins's one-at-a-time hash of four bytes.
#include <stdint.h>
#include <stdio.h>

input private uint8_t message[4];

int main(void) {
    uint32_t hash = 0;
    for (int i = 0; i < 4; i++) {
        hash += message[i];
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    hash += hash << 3;
    hash ^= hash >> 11;
    hash += hash << 15;
    printf("%08x\n", hash);
    return 0;
}
