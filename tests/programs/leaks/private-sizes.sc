#include <stdlib.h>
input private int secret;
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    int v[secret]; // error: leak-assign
    int *p = malloc(secret * sizeof(int)); // error: leak-assign
    int *q = calloc(secret, sizeof(int)); // error: leak-assign
    q = realloc(q, secret); // error: leak-assign
    qsort(p, secret, sizeof(int), order); // error: leak-assign
    int *newest = NULL;
    for (int i = 0; i < 2; i++) {
        int *block = malloc(sizeof(int));
        if (secret > i) newest = block; // error: leak-address
    }
    return newest == p; // error: leak-assign
}
