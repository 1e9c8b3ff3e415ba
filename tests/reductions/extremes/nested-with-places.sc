#include "../data.h"

int main(void) {
    T least = grid[0][0];
    int row = 0, column = 0;
    for (size_t i = 0; i < countof(grid); i++)
        for (int j = 0; j < COLUMNS; j++)
            if (grid[i][j] <= least) {
                least = grid[i][j];
                row = i;
                column = j;
            }
    printf("%d %d %d\n", least, row, column);
}
