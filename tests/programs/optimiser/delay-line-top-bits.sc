// Only the top bit of each stage is read, so the words are not split.
// g-calls: 80
#include <stdint.h>
#include <stdio.h>

input private uint16_t seed[3];
input open int rounds;

int main(void) {
    uint16_t a = seed[0], b = seed[1], c = seed[2];
    for (int i = 0; i < rounds; i++) {
        uint16_t next = (a >> 15) + (b >> 15) + a + c;
        c = b;
        b = a;
        a = next;
    }
    printf("%d\n", a);
}
