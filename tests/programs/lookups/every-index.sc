// Each entry of a table whose last row is short, and of one that is too long to unroll.
// g-calls: 1177
// needs: split-lookups
#include <stdint.h>
#include <stdio.h>

input private uint8_t zero;
input open int passes;

int main(void) {
    static int64_t table[47];
    static int16_t longer[9000];
    for (int k = 0; k < 47; k++) table[k] = k % 2 ? INT64_MAX - k * k : INT64_MIN + k;
    for (int k = 0; k < 9000; k++) longer[k] = k * 7 % 1001 - 500;
    for (int k = 0; k < passes; k++) printf("%lld ", (long long)table[(zero != 0) + k]);
    for (int k = 0; k < 3; k++) printf("%d ", longer[(zero != 0) + 4499 * k]);
    return 0;
}
