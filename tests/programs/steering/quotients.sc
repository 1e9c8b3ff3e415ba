// Division and remainder by the host's values, also in code that may be switched off.
#include <stdint.h>
#include <stdio.h>

input private int8_t x, y;
input open int8_t divisor, other;

int main(void) {
    int guarded = 0;
    if (x > y) guarded = x / other + y % other + 100 / other;
    printf("%d %d %d %d\n", guarded, x / divisor, x % divisor, divisor / (y | 1));
}
