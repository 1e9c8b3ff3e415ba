// Products that only reach the output through sums need no oracle.
// -O3: protection = encryption
// -O3: products = 3
#include <stdint.h>
#include <stdio.h>

input private int16_t a[], b[];

int main(void) {
    int sum = 0;
    for (size_t i = 0; i < countof(a); i++) sum += a[i] * b[i];
    printf("%d\n", sum);
}
