// The score of the best local alignment of two private sequences (Smith and Waterman, 1981).
#include <stdint.h>
#include <stdio.h>

#define LONGEST 64
#define MATCH 3
#define MISMATCH (-3)
#define GAP 2

input private uint8_t first[], second[];

static int score[LONGEST + 1][LONGEST + 1];

int main(void) {
    int best = 0;
    for (int i = 1; i <= (int)countof(first); i++) {
        for (int j = 1; j <= (int)countof(second); j++) {
            int cell = score[i - 1][j - 1] + (first[i - 1] == second[j - 1] ? MATCH : MISMATCH);
            if (cell < 0) cell = 0;
            if (score[i - 1][j] - GAP > cell) cell = score[i - 1][j] - GAP;
            if (score[i][j - 1] - GAP > cell) cell = score[i][j - 1] - GAP;
            score[i][j] = cell;
            if (cell > best) best = cell;
        }
    }
    printf("%d\n", best);
    return 0;
}
