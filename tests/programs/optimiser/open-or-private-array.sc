// One load may read an open array or a private one.
// g-calls: 32
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private uint16_t hidden[2];
input open uint16_t shown[2];
input open bool which;

int main(void) {
    for (size_t i = 0; i < shown[0]; i++) {
        const uint16_t *row = (which ^ i) & 1 ? hidden : shown;
        printf("%d %d\n", row[1] > 40000, row[1] / 3);
    }
}
