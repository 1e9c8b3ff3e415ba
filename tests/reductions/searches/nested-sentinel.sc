#include "../data.h"

int main(void) {
    int row = -1, column = -1;
    for (size_t i = 0; i < countof(grid); i++)
        for (int j = 0; j < COLUMNS; j++)
            if (row == -1 && grid[i][j] == key) {
                row = i;
                column = j;
            }
    printf("%d %d\n", row, column);
}
