// Neighbouring scalars have different addresses.
// g-calls: 0
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int8_t secret;
input open bool which;

int main(void) {
    int8_t a = 1, b = 2;
    int8_t *p = which ? &a : &b;
    *p = secret;
    printf("%d %d %d %d\n", a, b, p == &a, p == &b);
}
