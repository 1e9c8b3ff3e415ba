// Only the ranges know that `g` is the least value. Its negation must not wrap unseen.
#include <stdint.h>
#include <stdio.h>

input private int a, negates;

int main(void) {
    int64_t g = (a <= 5) + 1 > 0 ? INT64_MIN : 8;
    if (negates) g = -g; // fault
    printf("%d\n", (uint8_t)(g / 7));
}
