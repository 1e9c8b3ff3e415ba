// The second call leaves the pointer as it is, so it still leads to the local of the first.
#include <stdio.h>

input private int k;

static int *counter;

static int work(int wanted) {
    int hits = 0;
    if (k == wanted) counter = &hits;
    if (counter) ++*counter;  // fault
    return hits;
}

int main(void) {
    for (int i = 1; i < 3; i++) printf("%d\n", work(i));
}
