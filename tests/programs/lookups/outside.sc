// One past the end is in the last row, but is still a fault.
#include <stdint.h>
#include <stdio.h>

input open int table[];
input private int i;

int main(void) {
    printf("%d\n", table[i]);  // fault
    return 0;
}
