#include "../data.h"

int main(void) {
    int row = 0, column = 0;
    for (size_t i = 0; i < countof(grid); i++)
        for (int j = 0; j < COLUMNS; j++)
            if (grid[i][j] > grid[row][column]) {
                row = i;
                column = j;
            }
    printf("%d %d\n", row, column);
}
