// g-budget: 30000
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

input private int16_t column[4];

static bool safe(const int16_t *q) {
    for (int i = 0; i < 4; i++)
        for (int j = i + 1; j < 4; j++)
            if (q[i] == q[j] || abs(q[i] - q[j]) == j - i) return false;
    return true;
}

int main(void) {
    int count = 0;
    int16_t found[2][4] = {{0}};
    for (int step = 1; step <= 256; step++) {
        if (safe(column)) {
            for (int row = 0; row < 4; row++)
                found[count][row] = column[row];
            count++;
        }
        for (int row = 0, period = 1; row < 4; row++, period *= 4)
            if (step % period == 0) column[row] = column[row] == 3 ? 0 : column[row] + 1;
    }
    printf("%d\n", count);
    for (int i = 0; i < 2; i++)
        printf("%d %d %d %d\n", found[i][0], found[i][1], found[i][2], found[i][3]);
}
