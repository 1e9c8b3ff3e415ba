// g-budget: 48
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

static int64_t product_from(int i) {
    if (i > 16 || i > n) return 1;
    return i * product_from(i + 1);
}

int main(void) {
    printf("%ld\n", product_from(1));
}
