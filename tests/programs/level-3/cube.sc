// A product of a product needs the oracle.
// -O3: protection = oracle
// -O3: products = 2
// -O3: round_trips = 2
#include <stdint.h>
#include <stdio.h>

input private int16_t x;

int main(void) {
    printf("%ld\n", (int64_t)x * x * x);
}
