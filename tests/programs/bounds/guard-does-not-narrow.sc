// The test keeps the live cube small, but the bound is for the switched-off one too.
// bounds: 95
#include <stdint.h>
#include <stdio.h>

input private int x;

int main(void) {
    int large = 0;
    if (x > -10 && x < 10) large = x * x * x > 100;
    printf("%d\n", large);
}
