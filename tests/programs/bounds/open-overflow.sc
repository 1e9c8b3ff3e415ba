// An open factor that wraps in a switched-off arm is outside the range that C gives it.
// bounds: 23
#include <stdint.h>
#include <stdio.h>

input private uint8_t x;
input open uint16_t k;

int main(void) {
    int large = 0;
    if (x == 0) large = (k * k + k * k) / 65536 * (int64_t)x > 5;
    printf("%d\n", large);
}
