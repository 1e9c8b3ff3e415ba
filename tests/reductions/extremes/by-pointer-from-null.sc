#include "../data.h"

const T *highest;

int main(void) {
    const T *lowest = NULL;
    for (const T *p = a; p < a + N; p++) {
        if (*p < key) continue;
        if (lowest == NULL || *p < *lowest) lowest = p;
    }
    for (size_t i = 0; i < countof(grid); i++)
        for (int j = 0; j < COLUMNS; j++)
            if (!highest || grid[i][j] > *highest) highest = &grid[i][j];
    printf("%d %d\n", lowest ? (int)(lowest - a) : -1, *highest);
}
