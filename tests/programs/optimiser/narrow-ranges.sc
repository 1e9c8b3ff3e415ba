// A product pays for the bits that a factor can have, not for those of its type.
// g-calls: 6
#include <stdint.h>
#include <stdio.h>

input private uint8_t a;
input private uint8_t b;

int main(void) {
    long small = a < 7 ? a : 7;
    printf("%ld\n", small * b);
}
