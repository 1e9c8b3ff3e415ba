// A row that is updated from its end is shifted if the offset cannot look ahead. Where it can, as
// in the second loop, the reads must find the new values.
// needs: shift-rows
#include <stdio.h>

input private int back, ahead;

int main(void) {
    int row[48];
    for (int w = 0; w < 48; w++) row[w] = w * w + back;
    for (int w = 47; w >= 20; w--)
        if (back <= w) row[w] += row[w - back];
    for (int w = 40; w >= 15; w--)
        if (ahead <= w) row[w] += row[w - ahead];
    for (int w = 0; w < 48; w++) printf("%d ", row[w]);
}
