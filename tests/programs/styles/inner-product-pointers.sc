// g-budget: 2000
#include <stdint.h>
#include <stdio.h>

input private int16_t a[];
input private int16_t b[];

static long long dot(const int16_t *x, const int16_t *y, size_t n) {
    long long total = 0;
    while (n--)
        total += (long long)*x++ * *y++;
    return total;
}

int main(void) {
    printf("%lld\n", dot(a, b, countof(a)));
}
