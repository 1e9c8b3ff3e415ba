// A private offset survives a cast to rows of variable width, however it gets there.
#include <stdio.h>

input private int k;
input open int n;

static int last(int width, int (*row)[width]) { return row[0][width - 1]; }

int main(void) {
    int m[3][n];
    for (int i = 0; i < 3 * n; i++) m[i / n][i % n] = i * i;
    int (*row)[n] = m + k;
    int (*again)[n] = (void *)row;
    printf("%d %d %d\n", (*row)[0], again[1][1], last(n, m + k));
}
