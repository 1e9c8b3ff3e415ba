// flags: --checked
#include <stdio.h>

input private unsigned char count;

int main(void) {
    printf("%u\n", 1u << count);  // fault
    return 0;
}
