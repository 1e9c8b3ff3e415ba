// Moves four queens, one a row, through all 256 placements, and records those that are safe.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define N 4

input private int16_t start[N][N];  // 1 where a queen stands

static int board[N][N];
static unsigned solutions[N][N];  // one bit for each solution
static int count;

static bool is_safe(void) {
    int column[N] = {0}, rising[2 * N - 1] = {0}, falling[2 * N - 1] = {0};
    for (int r = 0; r < N; r++)
        for (int c = 0; c < N; c++) {
            column[c] += board[r][c];
            rising[r + c] += board[r][c];
            falling[r - c + N - 1] += board[r][c];
        }
    bool safe = true;
    for (int c = 0; c < N; c++)
        if (column[c] > 1) safe = false;
    for (int d = 0; d < 2 * N - 1; d++)
        if (rising[d] > 1 || falling[d] > 1) safe = false;
    return safe;
}

static void record(void) {
    count++;
    for (int r = 0; r < N; r++)
        for (int c = 0; c < N; c++)
            solutions[r][c] = 2 * solutions[r][c] + board[r][c];
}

static void move_queen(int row) {
    int last = board[row][N - 1];
    for (int c = N - 1; c > 0; c--)
        board[row][c] = board[row][c - 1];
    board[row][0] = last;
}

static void place(int row) {
    if (row == N) {
        if (is_safe()) record();
        return;
    }
    for (int c = 0; c < N; c++) {
        place(row + 1);
        move_queen(row);
    }
}

int main(void) {
    for (int r = 0; r < N; r++)
        for (int c = 0; c < N; c++)
            board[r][c] = start[r][c];
    place(0);
    printf("%d solutions\n", count);
    for (int r = 0; r < N; r++)
        printf("%u %u %u %u\n", solutions[r][0], solutions[r][1], solutions[r][2], solutions[r][3]);
    return 0;
}
