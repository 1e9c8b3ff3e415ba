// Each guard narrows the range of its arm. But the arm also runs where the guard fails, as here, and
// the oracle is then sent a value far outside that range.
// bounds: 64
#include <stdint.h>
#include <stdio.h>

input private uint32_t x;
input private uint8_t other;

int main(void) {
    uint32_t itself = x < 10 ? x : other;
    uint64_t scaled = x < 100 ? (uint64_t)x * 4000000000 : other;
    printf("%u %lu\n", itself, scaled);
}
