// Each cell is taken apart once anyway, so remembering its bits would only double the sign tests.
// sign-tests: 24
#include <stdint.h>
#include <stdio.h>

input private int8_t x[];

int main(void) {
    long sum = 0;
    for (size_t i = 1; i < countof(x); i++) sum += x[i] * x[i - 1];
    printf("%ld\n", sum);
}
