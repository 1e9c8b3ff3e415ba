// g-budget: 96
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    uint32_t a = 0, b = 1;
    int left = n;
    while (left > 0) bound(32) {
        b += a;
        a = b - a;
        left--;
    }
    printf("%u\n", a);
}
