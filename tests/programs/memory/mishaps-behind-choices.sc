// A read out of range in a switched-off pass reaches each loop's test only by steering a choice.
#include <stdio.h>
input private int x;
input open int never;
static const int ends[] = {1, 2, 3};

int main(void) {
    int either = 0, flagged = 0, chosen = 0;
    for (int i = 0; i < 4 && i * 40 < x; i++) {
        for (int at = 1;; at++) {
            if (at == ends[i] || never) break;
            either++;
        }
    }
    for (int i = 0; i < 4 && i * 40 < x; i++) {
        for (int at = 1, done = 0; !done; at++, flagged++)
            if (at == ends[i]) done = 1;
    }
    for (int i = 0; i < 4 && i * 40 < x; i++) {
        for (int at = 0; at < 10; at += ends[i] > 0 ? 2 : 0) chosen++;
    }
    printf("%d %d %d\n", either, flagged, chosen);
}
