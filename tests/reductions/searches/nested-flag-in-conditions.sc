#include "../data.h"

int main(void) {
    int found = 0, row = -1, column = -1;
    for (size_t i = 0; i < countof(grid) && !found; i++)
        for (int j = 0; j < COLUMNS && !found; j++)
            if (grid[i][j] == key) {
                found = 1;
                row = i;
                column = j;
            }
    printf("%d %d\n", row, column);
}
