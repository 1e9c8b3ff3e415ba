// The factorial of a private n, up to 16.
#include <inttypes.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    int64_t product = 1;
    for (int i = 1; i <= n; i++) bound(16) {
        product *= i;
    }
    printf("%" PRId64 "\n", product);
    return 0;
}
