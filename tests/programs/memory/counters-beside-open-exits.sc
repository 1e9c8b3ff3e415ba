// A counter in memory ends its loop even where an open exit is there, and is never taken.
#include <stdio.h>

input private int a;
input open int stop;

int global;

static int inner_return(void) {
    int i, *p = &i;
    for (i = 0; i < 3 && a > 0; i++)
        for (int j = 0; j < 4; j++)
            if (stop) return 7;
    return *p;
}

static int changing_break(void) {
    unsigned passes = 0;
    for (global = 0; global < 5 && a > global; global++)
        if (passes++ % 2 == 2 + stop) break;
    return global;
}

int main(void) {
    printf("%d\n", inner_return());
    printf("%d\n", changing_break());
    return 0;
}
