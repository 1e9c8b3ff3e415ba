// As on integers: one call for an order, and one for a maximum. Twelve digits show every unit.
// g-calls: 3
#pragma secc precision 32
#include <stdio.h>

input private double x[5];
input open double y[5];

int main(void) {
    printf("%d %d ", x[0] * y[0] > x[1] / 3, x[2] / y[2] <= -1.5);
    printf("%.12f\n", x[3] > x[4] ? x[3] : x[4]);
    return 0;
}
