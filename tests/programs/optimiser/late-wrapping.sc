// Wrapping sums over a run-time loop are reduced by decrypt.
// g-calls: 0
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private uint8_t rows[][2];

int main(void) {
    uint8_t columns[2] = {0};
    int16_t weighted = 0;
    for (size_t i = 0; i < countof(rows); i++) {
        for (int c = 0; c < 2; c++)
            columns[c] += rows[i][c];
        weighted -= 300 * rows[i][0];
    }
    printf("%d %d %d\n", columns[0], columns[1], weighted);
}
