// g-budget: 1000
#include <stdint.h>
#include <stdio.h>

input private int16_t values[32];

static void swap(int16_t *a, int16_t *b) {
    int16_t t = *a;
    *a = *b;
    *b = t;
}

int main(void) {
    for (int i = 1; i < 32; i++) {
        int j = i;
        while (j > 0 && values[j - 1] > values[j]) {
            swap(&values[j - 1], &values[j]);
            j--;
        }
    }
    for (int i = 0; i < 32; i++)
        printf("%d\n", values[i]);
}
