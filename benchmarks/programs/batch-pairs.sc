// Compares every value of one list with every value of another, and prints the count.
#include <stdint.h>
#include <stdio.h>

input private int16_t a[];
input private int16_t b[];

int main(void) {
    int count = 0;
    for (size_t i = 0; i < countof(a); i++)
        for (size_t j = 0; j < countof(b); j++)
            count += a[i] > b[j];
    printf("%d\n", count);
    return 0;
}
