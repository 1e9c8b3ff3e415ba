// The Fibonacci number of a private n, up to 32.
#include <stdint.h>
#include <stdio.h>

input private int16_t n;

int main(void) {
    int current = 0, next = 1;
    for (int i = 0; i < n; i++) bound(32) {
        int sum = current + next;
        current = next;
        next = sum;
    }
    printf("%d\n", current);
    return 0;
}
