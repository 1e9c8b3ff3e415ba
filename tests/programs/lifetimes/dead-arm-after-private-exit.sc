// Private data ends the block, so the host cannot read the flag; it still sees the frame go.
#include <stdio.h>

input private int k;

static int *kept;

static void keep(int depth) {
    if (depth > 0) keep(depth - 1);
    do {
        int cells[4] = {k};
        kept = cells;
        if (k) break;
        cells[1] = 1;
    } while (0);
}

static int count(int depth) {
    int part[20], total = 0;
    for (int i = 0; i < 20; i++) part[i] = i + depth;
    if (k > 5) kept[depth]++;
    if (depth > 0) total = count(depth - 1);
    for (int i = 0; i < 20; i++) total += part[(i + depth) % 20] > 2;
    return total;
}

int main(void) {
    keep(1);
    printf("%d\n", count(2));
}
