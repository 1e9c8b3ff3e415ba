// Sums, open factors, open divisors and outputs need no oracle. Nor does a real that is printed
// exactly.
// g-calls: 0
#pragma secc precision 32
#include <stdio.h>

input private double x[];
input open double y[];
input private int cents;
output private double results[4];

static double mean(const double *values, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += values[i];
    return total / count;
}

int main(void) {
    double weighted = -1.5, standard = 0, shares[5];
    for (int i = 0; i < 5; i++) {
        weighted += y[i] * x[i] * 0.25;
        standard += 0.3 * ((x[i] - 1) / y[i]);
        shares[i] = x[i] / (i + 1);
    }
    results[0] = weighted, results[1] = standard, results[2] = mean(x, countof(x));
    results[3] = shares[2];
    printf("%.12f %.2f %G\n", x[1] - x[0], cents / 100.0, y[4]);
    return 0;
}
