// An offset that wraps, a counter that runs far past the row, a cyclic read, and a store that
// reaches the row through a pointer half way.
// needs: shift-rows
#include <stdio.h>

input private unsigned k;
input open int which;

int main(void) {
    short rows[2][50];
    for (int i = 0; i < 100; i++) rows[i / 50][i % 50] = (k > 0) + i * 7;
    for (unsigned i = 0; i < 120; i += 4) printf("%d ", i - k < 50 ? rows[0][i - k] : -1);
    for (int i = 0, turn = k % 128; i < 24; i++) printf("%d ", rows[0][(i + turn) % 50]);
    short *out = rows[which];
    for (int i = 0; i < 26; i++) {
        printf("%d ", rows[1][k - i]);
        if (i > 12) out[41 - i] = i;
    }
}
