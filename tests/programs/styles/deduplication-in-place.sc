// g-budget: 1500
#include <stdint.h>
#include <stdio.h>

input private int16_t values[32];

int main(void) {
    for (int i = 0; i < 32; i++)
        for (int j = i + 1; j < 32; j++)
            if (values[i] == values[j]) values[j] = 0;
    for (int i = 0; i < 32; i++)
        printf("%d\n", values[i]);
}
