#include <stdio.h>

// Nothing that is stored there is known, not even through a pointer: 3 tests, and 1 for `unset`.
// flags: --private=data --private=unset
// g-calls: 4
static int data[4] = {7};
int unset;

static void fill(int *p) {
    for (int i = 1; i < 4; i++) p[i] = 5 * i;
}

int main(void) {
    fill(data);
    int rises = unset < 1;
    for (int i = 1; i < 4; i++) rises += data[i - 1] < data[i];
    printf("%d\n", rises);
}
