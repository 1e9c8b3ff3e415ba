#include "../data.h"

int main(void) {
    bool found = false;
    int row = -1, column = -1;
    for (size_t i = 0; i < countof(grid); i++) {
        for (int j = 0; j < COLUMNS; j++)
            if (grid[i][j] == key) {
                found = true;
                row = i;
                column = j;
                break;
            }
        if (found) break;
    }
    printf("%d %d\n", row, column);
}
