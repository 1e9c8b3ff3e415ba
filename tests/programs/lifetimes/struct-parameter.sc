#include <stdio.h>

input private int k;

struct pair { int first, second; };

static int *second(struct pair copy) { return &copy.second; }

int main(void) {
    int *cell = second((struct pair){1, k});
    printf("%d\n", *cell);  // fault
}
