// One step a cell serves the range check, the read and the write.
// g-calls: 4
#include <stdint.h>
#include <stdio.h>

input private uint8_t vote;

int tally[4];

int main(void) {
    tally[vote]++;
    printf("%d %d %d %d\n", tally[0], tally[1], tally[2], tally[3]);
    return 0;
}
