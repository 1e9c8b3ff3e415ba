#include "../data.h"

static int find(void) {
    for (size_t i = 0; i < countof(grid); i++)
        for (int j = 0; j < COLUMNS; j++)
            if (grid[i][j] == key) return i * COLUMNS + j;
    return -1;
}

int main(void) {
    printf("%d\n", find());
}
