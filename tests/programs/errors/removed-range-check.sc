// A test that an input's type decides cannot catch a value that was encrypted outside that type.
#include <assert.h>
#include <secure.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

input private bool ballots[][3];
input private uint8_t age;
input private int16_t score;
input open uint8_t seats;

static const int kOldest = 255;

static bool within(int value, int low, int high) {
    return value >= low &&
           value <= high;  // warning: removed-range-check
}

static int first_mark(void) { return ballots[0][0]; }

int main(void) {
    int spoilt = 0;
    for (size_t i = 0; i < countof(ballots); i++) {
        for (int c = 0; c < 3; c++) {
            spoilt += ballots[i][c] < 0;  // warning: removed-range-check
            spoilt += 1 < ballots[i][c];  // warning: removed-range-check
            if (ballots[i][c] != 0 &&
                ballots[i][c] != 1)  // warning: removed-range-check
                spoilt++;
        }
    }
    assert(age <= kOldest);  // warning: removed-range-check
    int copy = score, row[1] = {age};
    spoilt += copy > 40000;      // warning: removed-range-check
    spoilt += row[0] < 0;        // warning: removed-range-check
    spoilt += first_mark() > 1;  // warning: removed-range-check
    spoilt += !within(score, 0, 100) + !within(age, 18, 300);

    // These tests stay, or are not about the range of a private input, or are not the user's own.
    int lowest = 1000, table[256] = {0};
    if (age < lowest) lowest = age;
    spoilt += (age > 120) + (seats > 255) + ((score & 1) > 1) + ((int8_t)score > 127);
    spoilt += (ballots[0][0] == 0 || ballots[0][1] == 1) + (age == 0 || age == 1);
    printf("%d %d %d\n", spoilt, lowest, abs(age) + table[age]);
}
