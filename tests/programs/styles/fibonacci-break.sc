// g-budget: 96
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    long previous = 1, current = 0;
    for (int i = 0; i < 32; i++) {
        if (i == n) break;
        long next = previous + current;
        previous = current;
        current = next;
    }
    printf("%ld\n", current);
}
