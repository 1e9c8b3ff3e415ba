// What is never used costs nothing, and demands no bits of what is used.
// g-calls: 1
// needs: clean-up
#include <stdint.h>
#include <stdio.h>

input private uint16_t a, b;

int main(void) {
    int unused = a * b;
    printf("%d\n", a > b);
}
