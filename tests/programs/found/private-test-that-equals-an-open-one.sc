// `seen` is always set by the time it is compared, yet it is computed from private values.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private uint16_t a[8];
input private int16_t b[8];
input open int count;

int main(void) {
    uint16_t least = 0, first = 0, seen = 0;
    bool places[2] = {0, 0};
    const uint16_t *last = 0;
    for (int i = 1; i < count; i++) {
        if (!seen || a[i] <= first) {
            seen = 1;
            places[1] = i;
        }
        if (a[i] != seen && b[i] >= least) last = &a[i];
    }
    printf("%d %d\n", last ? (int)(last - a) : -1, places[1]);
}
