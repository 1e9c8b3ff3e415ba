#include <stdint.h>
#include <stdio.h>

static int16_t narrow(int16_t value) { return value; }

int main(void) {
    uint8_t byte = 256;            // warning: constant-overflow
    int8_t table[2] = {1, -129};   // warning: constant-overflow
    int word = 1L << 32 | 5;       // warning: constant-overflow
    word += narrow(70000);         // warning: constant-overflow
    uint8_t ones = -1, cast = (uint8_t)300;
    int8_t high = 0xff;
    printf("%d %d %d %d %d %d\n", byte, table[1], word, ones, cast, high);
    return 0;
}
