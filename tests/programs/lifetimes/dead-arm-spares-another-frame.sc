// An arm that is not taken writes through a pointer into a frame that another function now has.
#include <stdio.h>

input private int debug;
input open int n;
static int *counter;
static int walk(int depth) {
    int hits[4] = {0};
    if (depth) walk(depth - 1), walk(depth - 1);
    counter = &hits[depth % 4];
    if (debug < 5) ++*counter;  // This arm is taken, while `hits` is alive.
    return hits[n % 4];
}

static int count(int depth) {
    int part[40], total = 0;
    for (int i = 0; i < 40; i++) part[i] = i + depth;
    if (debug > 5) ++*counter;  // This one is not.
    if (depth) total = count(depth - 1) + count(depth - 1);
    for (int i = 0; i < 40; i++) total += part[(i + n) % 40] >= n - 1;
    return total;
}

int main(void) {
    printf("%d\n", walk(n));
    printf("%d\n", count(n));
}
