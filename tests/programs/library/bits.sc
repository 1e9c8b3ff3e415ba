// flags: --strict
#include <secure.h>
#include <stdio.h>

input private uint64_t x;
input private uint8_t count;

int main(void) {
    printf("%02x %02x\n", secure_rotl8(x, 4), secure_rotr8(x, 1));
    printf("%04x %04x\n", secure_rotl16(x, count), secure_rotr16(x, 0));
    printf("%08x %08x\n", secure_rotl32(x, 32), secure_rotr32(x, count));
    printf("%016lx %016lx\n", secure_rotl64(x, 8), secure_rotr64(x, 68));
    printf("%d %d %d\n", secure_popcount(x), secure_popcount(count), secure_popcount(UINT64_MAX));
    return 0;
}
