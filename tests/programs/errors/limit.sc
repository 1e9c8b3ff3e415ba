#include <stdio.h>

int table[1 << 13][1 << 13];  // error: limit

int main(void) {
    printf("%99999d\n", 1);  // error: limit
    return 0;
}
