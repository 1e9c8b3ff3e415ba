#include <stdint.h>
#include <stdio.h>

input private uint64_t s;
input open int n;

int main(void) {
    uint64_t x = s, h = 1469598103934665603ull;
    for (int i = 0; i < n; i++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        h = (h ^ (x >> i % 57 & 255)) * 1099511628211ull;
    }
    printf("%lx %ld\n", h, (long)x / -1000003);
}
