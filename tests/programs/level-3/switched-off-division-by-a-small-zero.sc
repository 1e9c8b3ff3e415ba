// The divisor's magnitude is 1 or 2 wherever C divides, and 0 in a row that is switched off.
// -O3: round_trips <= 40
#include <stdint.h>
#include <stdio.h>

input private uint8_t a[4];

int main(void) {
    for (int i = 0; i < 4; i++) {
        int s = a[i] & 3, v = 0;
        if (s != 1) v = INT32_MAX % (s - 1) + INT32_MAX / (s - 1) / 4;
        printf("%d\n", v);
    }
}
