// Cells at private places that an inner loop does not move: sums that wrap, two in one array, a
// maximum, and a cell that is also read. A place may be out of range where C does not use it.
#include <stdio.h>

input private int place[], x[];
input open int none;

int main(void) {
    unsigned char small[3] = {250, 0, 7};
    int both[3] = {0}, most[3] = {0}, seen[3] = {0}, total = 0;
    for (int i = 0; i + 1 < countof(place); i++) {
        for (int j = 0; j < countof(x); j++) {
            if (place[i] < 0 || place[i] > 2) continue;
            small[place[i]] -= x[j];
            both[place[i]] += x[j];
            both[2 - place[i]]--;
            if (x[j] > most[place[i]]) most[place[i]] = x[j];
            seen[place[i]] += 2;
            total += seen[place[i]];
        }
        for (int j = 0; j < none; j++) both[place[i + 1000000]] += x[j];
    }
    for (int k = 0; k < 3; k++) printf("%d %d %d %d\n", small[k], both[k], most[k], seen[k]);
    printf("%d\n", total);
}
