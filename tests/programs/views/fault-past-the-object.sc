#include <stdint.h>
#include <stdio.h>

input private uint8_t at;

int main(void) {
    uint16_t pair[2] = {1, 2};
    printf("%d\n", ((uint8_t *)pair)[at]);  // fault
}
