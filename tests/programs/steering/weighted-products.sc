// The host's weights on products that `decrypt` finishes.
// -O3: protection = encryption
#include <stdint.h>
#include <stdio.h>

input private int8_t x[4], y[4];
input open int8_t weights[4], bias;

int main(void) {
    int sum = bias;
    for (int i = 0; i < 4; i++) sum += weights[i] * (x[i] * y[i]);
    printf("%d\n", sum);
}
