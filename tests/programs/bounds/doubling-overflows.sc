// An `int` that doubles 300 times has no bound, unless it starts at 0.
// bounds: none
#include <stdint.h>
#include <stdio.h>

input private int seed;

int main(void) {
    int x = seed, negatives = 0;
    for (int i = 0; i < 300; i++) {
        x = x + x;
        negatives += x < 0;
    }
    printf("%d\n", negatives);
}
