// A pointer with a private index is passed to a function, which scans.
#include <stdio.h>
input private short a[5];

static void swap(short *x, short *y) {
    short kept = *x;
    *x = *y;
    *y = kept;
}

int main(void) {
    for (int i = 0; i < 4; i++) {
        int least = i;
        for (int j = i + 1; j < 5; j++)
            if (a[j] < a[least]) least = j;
        swap(&a[i], &a[least]);
    }
    for (int i = 0; i < 5; i++) printf("%d ", a[i]);
}
