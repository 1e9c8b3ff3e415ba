// flags: --checked
#include <stdio.h>

input private int balance;

int main(void) {
    unsigned wraps = balance + 4000000000u;
    int grown = balance + 2000000000;  // fault
    printf("%u %d\n", wraps, grown > 0);
    return 0;
}
