// The argument is found to be private only after a first look at the call. There is still one `own`.
#include <stdio.h>

input private int k;

static int *kept;

static int doubled(int value) {
    int own = value;
    if (k) kept = &own;
    if (k) *kept *= 2;
    return own;
}

int main(void) {
    int value = 1;
    for (int i = 0; i < 3; i++) value = doubled(value) + k;
    printf("%d\n", value);
}
