// Compound assignments convert back to the target's type, and find the target only once.
#include <stdint.h>
#include <stdio.h>

input private uint8_t seed;

static void churn(uint8_t x) {
    printf("%d", x += 200);
    printf(" %d", x -= 77);
    printf(" %d", x *= 3);
    printf(" %d", x /= 2);
    printf(" %d", x %= 50);
    printf(" %d", x <<= 3);
    printf(" %d", x >>= 1);
    printf(" %d", x |= 0x81);
    printf(" %d", x &= ~4);
    printf(" %d\n", x ^= 0x5a);
}

int main(void) {
    churn(99);
    churn(seed);

    int cells[3] = {1, 2, 3}, at = 0, a, b;
    cells[at++] += seed;
    cells[at++]--;
    a = b = ++cells[at];
    int before = cells[0]++;
    printf("%d %d %d %d %d %d %d\n", cells[0], cells[1], cells[2], at, a, b, before);
    return 0;
}
