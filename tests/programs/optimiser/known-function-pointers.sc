// Calls through pointers whose targets are known cost what direct calls do.
// g-calls: 1
#include <stdio.h>

input private short a, b;

static int product(int x, int y) { return x * y; }
static int less(int x, int y) { return x < y; }
static int apply(int (*step)(int, int), int x, int y) { return step(x, y); }

int main(void) {
    printf("%d %d\n", apply(product, a, 3), apply(less, a, b) + apply(less, a, b));
    return 0;
}
