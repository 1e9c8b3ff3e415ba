#include <stdio.h>

input private int k;

int main(void) {
    int *last;
    do {
        int local = 0;
        last = &local;
        if (k) break;
        *last = 1;
    } while (0);
    printf("%d\n", *last);  // fault
}
