#include "../data.h"

int main(void) {
    bool have = false;
    T least = 0;
    for (size_t i = 0; i < countof(grid); i++)
        for (int j = 0; j < COLUMNS; j++)
            if (grid[i][j] > key && (!have || grid[i][j] < least)) {
                least = grid[i][j];
                have = true;
            }
    printf("%d %d\n", have, least);
}
