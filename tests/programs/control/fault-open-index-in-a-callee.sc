#include <stdio.h>

input private int taken;
input open int slot;

static int get(const int *cells, int k) {
    return cells[k]; // fault
}

int main(void) {
    int a[3] = {1, 2, 3}, x = 0;
    if (!taken) x = a[slot];
    if (taken) x = get(a, slot);
    printf("%d\n", x);
    return 0;
}
