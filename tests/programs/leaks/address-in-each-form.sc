// A private choice between different arrays is always refused.
#include <stdio.h>

input private int secret;

int a[4], b[4], cube[2][2][2];
int *kept = a, *row;
char text[4];

static int *larger(int *p, int *q, int key) {
    if (key > 0)
        return p; // error: leak-address
    return q;
}

int main(void) {
    int *r = secret ? a : b; // error: leak-address
    int *s = a;
    if (secret > 1) s = b; // error: leak-address
    if (secret > 2) kept = b; // error: leak-address
    int *both[2] = {a, b};
    int *t = both[secret]; // error: leak-address
    both[secret] = a; // error: leak-address
    puts(secret ? text : "none"); // error: leak-address
    row = cube[secret][1]; // error: leak-address
    int *open promised = a + secret; // error: leak-address
    printf("%d %d %d %d\n", *r, *s, *t, *promised);
    printf("%d %d\n", *kept, *larger(a, b, secret));
    return 0;
}
