// The same at the top of the widest type.
// -O3: round_trips <= 2
#include <stdint.h>
#include <stdio.h>

input private uint64_t x[];
input open uint64_t d[];

int main(void) {
    for (size_t i = 0; i < countof(x); i++)
        printf("%lu %lu %lu %lu\n", x[i] / 7, x[i] % UINT64_MAX, x[i] / d[i], x[i] % d[i]);
}
