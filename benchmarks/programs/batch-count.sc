// Any number of 16-bit comparisons, of which only the count is printed.
#include <stdint.h>
#include <stdio.h>

input private uint16_t a[];
input private uint16_t b[];

int main(void) {
    int count = 0;
    for (size_t i = 0; i < countof(a); i++)
        count += a[i] > b[i];
    printf("%d\n", count);
    return 0;
}
