#pragma secc precision 8
#include <math.h>
#include <stdio.h>

input private double x;

int main(void) {
    printf("%f\n", sqrt(x));  // fault
    return 0;
}
