// Each real is cut to the digits of its conversion, whatever scale it is held at.
#pragma secc precision 32
#include <stdio.h>

input private double x[];
input open double y[];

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
    printf("%.4f %.4f %.4e %g\n", weighted, standard, mean(x, countof(x)), shares[2]);
    printf("[%+9.2f] [%-8.1lf] [%G]\n", x[1] / 7, -x[0], y[4]);
    return 0;
}
