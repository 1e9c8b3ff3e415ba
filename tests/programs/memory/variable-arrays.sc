// Arrays of run-time length: in loops, in recursion, in a private arm, and as rows.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
input open int n;
input private short a[4];
input private unsigned char k;

static int trace(int size, int m[size][size]) {
    int sum = 0;
    for (int i = 0; i < size; i++) sum += m[i][i];
    return sum;
}

static int total(const short *from, int count) {
    if (count == 1) return from[0];
    short half[count / 2], rest[count - count / 2];
    memcpy(half, from, sizeof half);
    memcpy(rest, from + count / 2, sizeof rest);
    return total(half, count / 2) + total(rest, count - count / 2);
}

int main(void) {
    int m[n][n], fixed[2][2] = {{1, 2}, {3, 4}};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) m[i][j] = a[i] + j;
    int (*row)[n] = m + 1;
    printf("%d %d %d %d\n", trace(n, m), trace(2, fixed), m[k][2], (*row)[1]);
    printf("%d %d %d %d\n", (int)sizeof m, (int)sizeof m[0], (int)countof(m), (int)(row - m));
    int sum = 0;
    for (int length = 1; length <= n; length++) {
        typedef int line[length];
        line v;
        for (int i = 0; i < length; i++) v[i] = a[i];
        sum += v[length - 1] + (int)sizeof(line);
    }
    if (k > 0) {
        int counts[n];
        counts[0] = 2;
        for (int i = 0; i < counts[0]; i++) sum++;
    }
    long (*grid)[n] = malloc(sizeof(long[2][n]));
    grid[1][n - 1] = sum;
    printf("%ld %d\n", grid[1][n - 1], total(a, 4));
    free(grid);
}
