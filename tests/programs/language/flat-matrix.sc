// A pointer to an element of a matrix, and the memory functions, reach all of its rows.
#include <stdio.h>
#include <string.h>

static int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
static int *const middle = &grid[0][2];

static int trace(const int *cells, int rows, int columns) {
    int sum = 0;
    for (int i = 0; i < rows; i++)
        sum += cells[i * columns + i];
    return sum;
}

int main(int argc, char **argv) {
    (void)argc;
    (void)argv;
    private int cube[2][2][3] = {{{0}}, {{7, 8, 9}, {10, 11, 12}}};
    memcpy(&cube[0][0][0], grid[0], sizeof grid);
    printf("%d %d %d\n", trace(&grid[0][0], 2, 3), trace(&cube[0][0][0], 3, 4), middle[2]);
    printf("%td\n", &grid[1][1] - &grid[0][0]);
    memset(grid[0], 0, sizeof grid);
    printf("%d\n", grid[1][2]);
    return 0;
}
