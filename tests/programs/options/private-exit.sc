#include <stdio.h>
#include <stdlib.h>

// After the exit nothing is printed, and nothing faults.
// flags: --private-output
// status: 3
input private int divisor;

static void check(int value) {
    if (value == 0) {
        puts("zero");
        exit(2);
    }
}

int main(void) {
    void (*const call)(int) = check;
    puts("start");
    call(divisor);
    printf("%d\n", 12 / divisor);
    return divisor > 100;
}
