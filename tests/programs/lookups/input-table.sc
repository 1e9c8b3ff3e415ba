// A table that comes as an input costs what a constant one does, and 1 call for its unstated end.
// g-calls: 31
#include <stdint.h>
#include <stdio.h>

input open uint8_t table[];
input private uint8_t i;

int main(void) {
    printf("%d\n", table[i]);
    return 0;
}
