// A thousand 16-bit terms cannot overflow, so the sum may feed a hash.
// bounds: 37
#include <stdint.h>
#include <stdio.h>

input private int16_t step;
input open int rounds;

int main(void) {
    uint32_t hash = 1;
    for (int round = 0; round < rounds; round++) {
        int sum = 0;
        for (int i = 0; i < 1000; i++) sum += step;
        hash = (hash * 33 + sum + round) ^ 0x5a5a;
    }
    printf("%u\n", hash);
}
