// Each cell is taken apart once, and again only after it has changed.
// A sum of so many rows may overflow, so 24 of the calls are checks.
// g-calls: 206
// needs: remember-bits
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int8_t a[];

int main(void) {
    for (size_t round = 0; round < countof(a); round++) {
        int sum = 0;
        for (size_t i = 0; i < countof(a); i++)
            sum += a[i] * a[round];
        a[round] = sum;
        printf("%d\n", sum);
    }
}
