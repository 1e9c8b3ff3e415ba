#include "../data.h"

static T most[40];

int main(void) {
    for (size_t i = 0; i < countof(grid); i++)
        for (size_t j = 0; j < N / 4; j++)
            if (i < 2 && a[j + i] > most[i]) most[i] = a[j + i];
    printf("%d %d\n", most[0], most[1]);
}
