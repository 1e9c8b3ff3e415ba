#include "../data.h"

static int compare(const void *left, const void *right) {
    const T *x = left, *y = right;
    return (*x > *y) - (*x < *y);
}

int main(void) {
    int best = 0, cell = 0;
    for (int i = 1; i < (int)N; i++)
        if (compare(&a[i], &a[best]) > 0) best = i;
    for (int i = 1; i < (int)countof(grid) * COLUMNS; i++)
        if (grid[i / COLUMNS][i % COLUMNS] < grid[cell / COLUMNS][cell % COLUMNS]) cell = i;
    printf("%d %d\n", best, cell);
}
