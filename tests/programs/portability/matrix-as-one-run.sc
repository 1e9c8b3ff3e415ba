#include <stdio.h>

input private short grid[2][3];

static int sum(const short *cells, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += cells[i];
    return total;
}

int main(void) {
    printf("%d %d %zu\n", sum(*grid, 6), (*grid)[2], sizeof *grid);
    return 0;
}
