// g-budget: 1500
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int16_t values[32];

int main(void) {
    for (unsigned i = 0; i < 32; i++) {
        bool duplicate = false;
        for (unsigned j = 0; j < i; j++)
            duplicate = duplicate || values[i] == values[j];
        printf("%d\n", !duplicate ? values[i] : 0);
    }
}
