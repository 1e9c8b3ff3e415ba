// A cast may regroup the same elements in rows.
#include <stdio.h>

input private unsigned char bytes[11];

typedef unsigned char square[2][2];

static void transpose(square *s) {
    unsigned char held = (*s)[0][1];
    (*s)[0][1] = (*s)[1][0];
    (*s)[1][0] = held;
}

static int corner(const void *rows) { return ((const int (*)[2])rows)[2][1]; }

int main(void) {
    for (unsigned char *at = bytes + 3; at < bytes + 11; at += 4) transpose((square *)at);
    square *last = (square *)(bytes + 7);
    printf("%d %d %d\n", last[-1][0][1], (*last)[1][bytes[0]], ((char *)last)[-3]);

    int m[2][3] = {{1, 2, 3}, {4, 5, bytes[1]}};
    int *flat = (int *)m;
    int (*rows)[3] = (int (*)[3])(flat + 3);
    printf("%d %d %d\n", flat[4], rows[-1][2], corner(m));
    return 0;
}
