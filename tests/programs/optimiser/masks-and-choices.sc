// A mask made of one bit, and a factor that is a choice of constants, need no decomposition.
// g-calls: 2
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int32_t x;
input private int32_t y;

int main(void) { printf("%d %ld\n", x & -(y > 0), (long)x * (y > 5 ? 1000 : -3)); }
