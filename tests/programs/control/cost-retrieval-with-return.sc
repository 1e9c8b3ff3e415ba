// An equality and a multiplexer a pair, and one call for "not found", also in a loop that stays a loop.
// g-calls: 25
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[], values[], query;

static int find(const int16_t *k, const int16_t *v, size_t n, int wanted) {
    for (size_t i = 0; i < n; i++)
        if (k[i] == wanted) return v[i];
    return -1;
}

int main(void) {
    printf("%d\n", find(keys, values, countof(keys), query));
    return 0;
}
