#include <stdint.h>
#include <stdio.h>

input private int16_t patient[3];
input open int16_t hidden[2][3], last[2];

int main(void) {
    int64_t score = 0;
    for (int unit = 0; unit < 2; unit++) {
        int64_t sum = 0;
        for (int i = 0; i < 3; i++)
            sum += hidden[unit][i] * patient[i];
        score += last[unit] * (sum > 0 ? sum : 0);
    }
    printf("at risk: %d\n", score > 1000);
    return 0;
}
