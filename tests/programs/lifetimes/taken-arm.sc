#include <stdio.h>

input private int k;

static struct { int *cell; } kept;

static void keep(int depth) {
    struct { int first, rest[2]; } local = {depth}, *whole = &local;
    if (depth > 0) keep(depth - 1);
    kept.cell = whole->rest;
}

int main(void) {
    keep(2);
    if (k < 0) kept.cell[0] = 1;
    if (k > 0) kept.cell[1] = 1;  // fault
}
