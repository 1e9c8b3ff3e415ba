// A signed sum may overflow, but only by as many terms as an input can have.
// bounds: 61
#include <stdint.h>
#include <stdio.h>

input private int values[];

int main(void) {
    int sum = 0, best = 0;
    for (int i = 0; i < countof(values); i++) {
        sum = sum > 0 ? sum + values[i] : values[i];
        if (sum > best) best = sum;
    }
    printf("%d\n", best);
}
