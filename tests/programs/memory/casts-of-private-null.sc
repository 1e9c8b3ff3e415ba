// Null may be cast to anything, also where private data chose it.
#include <stdio.h>
#include <string.h>

input private int k;

int main(void) {
    int cells[4] = {1, 2, 3, 4}, *first = cells;
    void *maybe = k ? first : NULL;
    int (*rows)[2] = maybe;
    long *other = maybe;
    memset(k ? first : NULL, 0, 0);
    printf("%d %d\n", rows ? rows[1][0] : -1, other == NULL);
}
