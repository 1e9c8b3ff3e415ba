#include <stdio.h>

input private int secret;

int a[4], b[4], m[2][2];
int *kept;

static int *larger(int *p, int *q, int key) {
    if (key > 0)
        return p; // error: leak-address
    return q;
}

int main(void) {
    int *p = a + secret; // error: leak-address
    int *q = &b[secret]; // error: leak-address
    int *r = secret ? a : b; // error: leak-address
    int *row = m[secret]; // error: leak-address
    int *s = a;
    if (secret > 1) s = b; // error: leak-address
    if (secret > 2) kept = b; // error: leak-address
    int *both[2] = {a, b};
    int *t = both[secret]; // error: leak-address
    int *u = a;
    while (u < a + 3 && *u != secret)
        u++; // error: leak-address
    printf("%d %d %d %d %d %d %d\n", *p, *q, *r, *row, *s, *t, *u);
    printf("%d %d\n", *kept, *larger(a, b, secret));
    return 0;
}
