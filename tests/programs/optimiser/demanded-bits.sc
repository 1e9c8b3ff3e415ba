// Of a wide `^`, only the bits that reach the output are combined.
// g-calls: 65
#include <stdint.h>
#include <stdio.h>

input private uint32_t a, b;

int main(void) { printf("%u\n", (a ^ b) & 7); }
