// Adding to a cell at a private index takes one scan, not one to read and one to write.
// g-calls: 8
#include <stdint.h>
#include <stdio.h>

input private uint8_t at;
input private int amount;
input private int bins[4];

int main(void) {
    bins[at] += amount;
    printf("%d %d %d %d\n", bins[0], bins[1], bins[2], bins[3]);
}
