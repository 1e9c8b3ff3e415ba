// The comparison and both multiplexers share one G.
// g-calls: 1
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int a;
input private int b;

int main(void) {
    int low = a, high = b;
    if (low > high) {
        int t = low;
        low = high;
        high = t;
    }
    printf("%d %d\n", low, high);
}
