// The host's values may end a run, by a fault, an exit or a return from `main`.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

input private short x[4];
input open short weights[4];

static void require_small(int weight) {
    if (weight > 100) exit(2);
}

int main(void) {
    int count = 0;
    for (int i = 0; i < 4; i++) {
        assert(weights[i] != 15);
        require_small(weights[i]);
        if (weights[i] < 0) {
            puts("a weight is negative");
            return 1;
        }
        count += weights[i] * x[i] > 9;
    }
    printf("%d\n", count);
    return 0;
}
