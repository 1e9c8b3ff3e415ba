#include <stdio.h>

input private int k;

int main(void) {
    int n = 2, *last = NULL;
again:;
    int cells[n];
    if (last) *last = k;  // fault
    last = cells;
    if (n++ < 3) goto again;
}
