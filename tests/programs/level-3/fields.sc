// Shifts, masks and rotations of one value are fields of one split.
// -O3: splits = 1
// -O3: g_calls = 0
// -O3: round_trips = 1
#include <stdint.h>
#include <stdio.h>

input private uint32_t x;

int main(void) {
    printf("%u %u %u\n", x >> 9, (x & 0xff0) + 1, (x << 5 | x >> 27) + x);
}
