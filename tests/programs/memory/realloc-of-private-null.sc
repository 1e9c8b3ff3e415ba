// There is nothing to copy from a pointer that private data made null.
#include <stdio.h>
#include <stdlib.h>

input private int k;

int main(void) {
    int *p = NULL;
    if (k) p = calloc(1, sizeof *p);
    int *q = realloc(p, 2 * sizeof *q);
    q[1] = 5;
    printf("%d\n", q[1]);
}
