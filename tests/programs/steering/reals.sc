// Reals of the host, as factors, divisors and addends.
#pragma secc precision 32
#include <math.h>
#include <stdio.h>

input private double x[2];
input open double weight, bias;

int main(void) {
    double mixed = x[0] * weight + bias;
    printf("%d %.2f\n", mixed > x[1], x[1] / weight);
    printf("%.2f\n", fmax(x[0], bias) + fabs(weight) * x[1]);
}
