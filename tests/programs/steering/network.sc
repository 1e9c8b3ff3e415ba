// Two layers whose weights only the host knows, and the place of the highest score.
// ring: 35
#include <stdint.h>
#include <stdio.h>

input private int16_t x[3];
input open int8_t first[4][3], second[3][4];

int main(void) {
    int64_t hidden[4] = {0}, scores[3] = {0};
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 3; j++) hidden[i] += first[i][j] * x[j];
        if (hidden[i] < 0) hidden[i] = 0;
    }
    int best = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++) scores[i] += second[i][j] * hidden[j];
        if (scores[i] > scores[best]) best = i;
    }
    printf("%d\n", best);
}
