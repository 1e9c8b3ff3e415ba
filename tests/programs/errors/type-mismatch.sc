#include <stdio.h>

struct point {
    int x, y;
};

void quiet(void) { return 1; }  // error: type-mismatch

int length(int list[]) { return countof(list); }  // error: type-mismatch

int main(void) {
    struct point p = {1, 2}, q = p, *pointer = &p;
    int n = p;          // error: type-mismatch
    n = p == q;         // error: type-mismatch
    n = p->x;           // error: type-mismatch
    n = pointer.x;      // error: type-mismatch
    n = n[0];           // error: type-mismatch
    n = quiet();        // error: type-mismatch
    n = "text";         // error: type-mismatch
    if (p) n++;         // error: type-mismatch
    printf("%s\n", n);  // error: type-mismatch
    return 0;
}
