// A block that is used again starts at zero again.
#include <stdio.h>
#include <stdlib.h>
input open int n;

static int last(int length) {
    char line[length];
    line[length - 1] = 1;
    return line[length - 1];
}

int main(void) {
    int *first = calloc(n, sizeof(int)), *again = NULL;
    for (int i = 0; i < 3; i++) {
        free(again);
        again = calloc(n, sizeof(int));
        first[i] = again[1] + last(n + i);
        again[1] = 7;
    }
    printf("%d %d %d\n", first[0], first[1], first[2]);
}
