// Arrays of two and three dimensions, their rows, and pointers to rows.
#include <stdio.h>

#define COLUMNS 3
typedef int Row[COLUMNS];

input private int marks[][COLUMNS];
input open int weights[COLUMNS];
input private unsigned char pick;

static int dot(const Row a, const int b[static COLUMNS]) {
    int total = 0;
    for (int j = 0; j < COLUMNS; j++) total += a[j] * b[j];
    return total;
}

static void column_sums(int rows, int m[][COLUMNS], Row out) {
    for (int (*row)[COLUMNS] = m; row < m + rows; row++)
        for (int j = 0; j < COLUMNS; j++) out[j] += (*row)[j];
}

int main(void) {
    for (size_t i = 0; i < countof(marks); i++) printf("%d\n", dot(marks[i], weights));
    Row sums = {0};
    column_sums(countof(marks), marks, sums);
    printf("%d %d %d\n", sums[0], sums[1], sums[2]);

    int cube[2][2][COLUMNS] = {{{1, 2, 3}, {4}}, {{7, 8}}};
    cube[1][1][pick] = marks[1][pick];
    printf("%d %d %d\n", cube[1][1][2], cube[pick - 2][0][pick], *(*(cube[0] + 1) + 0));
    printf("%zu %zu %zu %zu\n", sizeof marks, countof(cube[0]), sizeof cube[0][0], sizeof cube);
    return 0;
}
