// A read at a private index stays among the entries, even if they have overflowed.
// bounds: 67
#include <stdint.h>
#include <stdio.h>

input private uint8_t weights[];
input private int prices[];

int main(void) {
    int best[8] = {0};
    for (size_t item = 0; item < countof(weights); item++)
        for (int room = 7; room > 0; room--)
            if (weights[item] <= room) {
                int with = best[room - weights[item]] + prices[item];
                if (with > best[room]) best[room] = with;
            }
    printf("%d\n", best[7]);
}
