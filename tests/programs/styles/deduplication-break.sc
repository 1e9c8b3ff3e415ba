// g-budget: 1500
#include <stdint.h>
#include <stdio.h>

input private int16_t values[];

int main(void) {
    for (size_t i = 0; i < countof(values); i++) {
        int16_t kept = values[i];
        for (size_t j = 0; j < i; j++)
            if (values[j] == values[i]) {
                kept = 0;
                break;
            }
        printf("%d\n", kept);
    }
}
