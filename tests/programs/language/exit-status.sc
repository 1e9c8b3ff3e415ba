// A result other than 0 is a failure, but the output is still printed.
// status: 3
#include <stdio.h>

int main(void) {
    puts("giving up");
    return 2;
}
