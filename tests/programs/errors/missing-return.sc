#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static int forgetful(int x) {
    if (x > 0) return 1;
} // warning: missing-return

static int search(int x) {
    for (int i = 0; i < 4; i++)
        if (i == x) return i;
} // warning: missing-return

static int either(int x) {
    if (x > 0) return 1;
    else return 2;
}

static int endless(int x) {
    while (1)
        if (++x > 3) return x;
}

static int bounded(int x) {
    for (;;) bound(8)
        if (++x > 3) return x;
}

static int cases(int x) {
    switch (x) {
    case 0: return 5;
    case 1: assert(0);
    default: exit(1);
    }
}

static int asserted(int x) {
    if (x > 0) return x;
    assert(!"positive");
}

int main(void) {
    printf("%d %d %d %d ", forgetful(1), search(2), either(0), endless(0));
    printf("%d %d %d\n", bounded(0), cases(0), asserted(7));
}
