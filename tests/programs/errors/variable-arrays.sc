#include <stdlib.h>
int n = 2;
int global[n]; // error: variable-length-array
static int order(const void *a, const void *b) { return a != b; }

int main(void) {
    static int kept[n]; // error: variable-length-array
    int filled[n] = {0}; // error: bad-declaration
    struct { int inside[n]; } box; // error: variable-length-array
    int a[4];
    qsort(a, 4, 3, order); // error: bad-call
    qsort(a, 4, sizeof(int), n); // error: type-mismatch
    switch (n) {
        case 1:;
            int passed[n]; // error: misplaced-statement
        case 2: return global[0];
    }
}
