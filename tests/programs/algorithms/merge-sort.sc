#include <stdint.h>
#include <stdio.h>
#include <string.h>

input private int8_t a[8];

static void ms(int8_t *x, int n) {
    if (n < 2)
        return;
    int h = n / 2;
    ms(x, h);
    ms(x + h, n - h);
    int8_t t[8];
    int i = 0, j = h;
    for (int k = 0; k < n; k++)
        t[k] = (j >= n || (i < h && x[i] <= x[j])) ? x[i++] : x[j++];
    memcpy(x, t, n);
}

int main(void) {
    ms(a, 8);
    for (int i = 0; i < 8; i++)
        printf("%d ", a[i]);
}
