// Insertion sort by adjacent swaps.
#include <stdint.h>
#include <stdio.h>

#define N 32

input private int16_t values[N];

int main(void) {
    int16_t a[N];
    for (int i = 0; i < N; i++)
        a[i] = values[i];
    for (int i = 1; i < N; i++)
        for (int j = i; j > 0; j--)
            if (a[j - 1] > a[j]) {
                int16_t t = a[j];
                a[j] = a[j - 1];
                a[j - 1] = t;
            }
    for (int i = 0; i < N; i++)
        printf("%d\n", a[i]);
    return 0;
}
