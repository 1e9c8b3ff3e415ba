// Results that just fit are no fault, and neither is an overflow in an arm that is not taken.
// flags: --checked
#include <limits.h>
#include <stdio.h>

input private int most;

int main(void) {
    int least = -most - 1;
    int next = most < INT_MAX ? most + 1 : most;
    printf("%d %d %d\n", least, least + most, next);
    return 0;
}
