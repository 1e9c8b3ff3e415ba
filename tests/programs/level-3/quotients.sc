// A quotient by a constant or an open number takes a few steps, whatever the width.
// -O3: round_trips <= 4
#include <stdint.h>
#include <stdio.h>

input private int64_t x[];
input open int64_t d[];

int main(void) {
    for (size_t i = 0; i < countof(x); i++) {
        printf("%ld %ld %ld %ld\n", x[i] / 1000, x[i] % 7, x[i] / -16, x[i] % INT64_MIN);
        printf("%ld %ld\n", x[i] / d[i], x[i] % d[i]);
    }
}
