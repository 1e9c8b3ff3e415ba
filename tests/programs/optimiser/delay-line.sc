// The count of rounds is unknown, so they stay a loop. Each word is split once, not at each stage.
// g-calls: 1005
#include <stdint.h>
#include <stdio.h>

input private uint16_t seed[3];
input open int rounds;

int main(void) {
    uint16_t a = seed[0], b = seed[1], c = seed[2];
    for (int i = 0; i < rounds; i++) {
        uint16_t next = (a ^ (b & c)) + (a >> 3);
        c = b;
        b = a;
        a = next;
    }
    printf("%d\n", a);
}
