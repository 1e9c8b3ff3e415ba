// A comparison and one G for the swap, in each of 15 steps.
// g-calls: 30
#include <stdint.h>
#include <stdio.h>

input private int16_t a[];

int main(void) {
    int n = (int)countof(a);
    for (int i = 1; i < n; i++) {
        for (int j = i; j > 0 && a[j - 1] > a[j]; j--) {
            int16_t t = a[j];
            a[j] = a[j - 1];
            a[j - 1] = t;
        }
    }
    for (int i = 0; i < n; i++) printf("%d\n", a[i]);
    return 0;
}
