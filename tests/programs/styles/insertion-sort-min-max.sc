// g-budget: 1000
#include <stdint.h>
#include <stdio.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

input private int16_t values[32];

int main(void) {
    for (unsigned i = 1; i < 32; i++)
        for (unsigned j = i; j >= 1; j--) {
            int16_t low = MIN(values[j - 1], values[j]), high = MAX(values[j - 1], values[j]);
            values[j - 1] = low;
            values[j] = high;
        }
    for (unsigned i = 0; i < 32; i++)
        printf("%d\n", values[i]);
}
