// g-budget: 1000
#include <stdint.h>
#include <stdio.h>

input private int16_t values[];

static void sort(int16_t a[], size_t n) {
    for (size_t i = 1; i < n; i++)
        for (size_t j = i; j > 0; j--) {
            if (a[j - 1] <= a[j]) break;
            int16_t t = a[j - 1];
            a[j - 1] = a[j];
            a[j] = t;
        }
}

int main(void) {
    sort(values, countof(values));
    for (size_t i = 0; i < countof(values); i++)
        printf("%d\n", values[i]);
}
