// The best record is kept by a pointer, and by a copy that has an array in it.
// needs: unroll-copies fold-steady-values
#include <stdio.h>

input private short a[];

int main(void) {
    const short *least = NULL;
    for (int i = 0; i < countof(a); i++)
        if (least == NULL || a[i] < *least) least = &a[i];
    short pair[2] = {0, 0}, top = -100;
    for (int i = 0; i + 1 < countof(a); i++) {
        if (a[i] > top) {
            top = a[i];
            for (int k = 0; k < 2; k++) pair[k] = a[i + k];
        }
    }
    printf("%d %d %d\n", *least, pair[0], pair[1]);
}
