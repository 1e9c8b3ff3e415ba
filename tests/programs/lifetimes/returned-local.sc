#include <stdio.h>

input private int k;

static int *own(void) {
    int local = k;
    return &local;
}

int main(void) {
    printf("%d\n", *own());  // fault
}
