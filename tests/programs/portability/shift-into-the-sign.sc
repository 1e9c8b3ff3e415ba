// As in GCC, `<<` may reach a signed type's top bit and pass it.
// flags: --checked
#include <stdint.h>
#include <stdio.h>

input private uint8_t b[2];

int main(void) {
    uint32_t word = (b[0] << 24) | b[1];
    printf("%x %d %d %d\n", word, b[0] << 24 < 0, b[0] << 28, -b[1] << 3);
    return 0;
}
