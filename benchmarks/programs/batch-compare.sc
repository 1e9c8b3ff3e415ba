// Any number of 16-bit comparisons.
#include <stdint.h>
#include <stdio.h>

input private uint16_t a[];
input private uint16_t b[];

int main(void) {
    for (size_t i = 0; i < countof(a); i++)
        printf("%d\n", a[i] > b[i]);
    return 0;
}
