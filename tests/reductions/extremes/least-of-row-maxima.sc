#include "../data.h"

static T most_of(const T *row) {
    T most = row[0];
    for (int j = 1; j < COLUMNS; j++) most = row[j] > most ? row[j] : most;
    return most;
}

int main(void) {
    T least = most_of(grid[0]);
    for (size_t i = 1; i < countof(grid); i++) {
        T most = most_of(grid[i]);
        if (most < least) least = most;
    }
    printf("%d\n", least);
}
