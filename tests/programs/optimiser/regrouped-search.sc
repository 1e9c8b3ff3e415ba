// A search that ends by a flag, which C keeps in an `int`.
// needs: narrow-flags rewrite-reductions
#include <stdio.h>

input private short a[], key;

int main(void) {
    int done = 0, place = -1;
    for (int i = 0; i < countof(a); i++) {
        if (!done && a[i] == key) place = i;
        done |= a[i] == key;
    }
    printf("%d\n", place);
}
