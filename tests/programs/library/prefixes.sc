// flags: --strict
#include <secure.h>
#include <stdio.h>

input private int16_t values[];

int main(void) {
    for (size_t n = 0; n <= countof(values); n++) {
        int16_t high[16], low[16], highest = INT16_MIN, lowest = INT16_MAX;
        for (size_t i = 0; i < n; i++) high[i] = low[i] = values[i];
        SECURE_PREFIX_MAX(high, n);
        SECURE_PREFIX_MIN(low, n);
        int wrong = 0;
        for (size_t i = 0; i < n; i++) {
            highest = SECURE_MAX(highest, values[i]);
            lowest = SECURE_MIN(lowest, values[i]);
            wrong += high[i] != highest || low[i] != lowest;
        }
        printf("%d", wrong);
    }
    printf("\n");
    return 0;
}
