// g-budget: 800
#include <stdint.h>
#include <stdio.h>

input private int16_t first[16];
input private int16_t second[16];

int16_t result[16];

int main(void) {
    for (int i = 0; i < 16; i++) {
        int found = 0;
        for (int j = 0; j < 16; j++)
            found |= first[i] == second[j];
        result[i] = found * first[i];
    }
    for (int i = 0; i < 16; i++)
        printf("%d\n", result[i]);
}
