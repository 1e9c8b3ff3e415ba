// The scan for `list[best]` goes, but not the one whose result is in `list[0]`.
#include <stdint.h>
#include <stdio.h>

input private int16_t a[4];
input private uint8_t pick;

int main(void) {
    int16_t list[4] = {a[pick & 3], a[1], a[2], a[3]};
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (list[i] < list[best]) best = i;
    printf("%d %d\n", best, list[0]);
}
