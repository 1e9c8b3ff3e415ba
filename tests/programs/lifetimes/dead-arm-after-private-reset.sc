// The host still holds the address of `hits` once private data has made the pointer null.
#include <stdio.h>

input private int k;
static int *counter;
static void note(void) { if (counter) ++*counter; }

static int work(void) {
    int hits = 0;
    if (k) counter = &hits;
    note();
    if (k) counter = NULL;
    return hits;
}

int main(void) {
    int hits = work();
    note();
    printf("%d\n", hits);
}
