// -O3: round_trips = 0
#pragma secc precision 32
#include <stdio.h>

input private double x[], y[];

int main(void) {
    size_t n = countof(x);
    double mx = 0, my = 0, squares = 0, variance = 0, covariance = 0;
    for (size_t i = 0; i < n; i++) mx += x[i], my += y[i], squares += x[i] * x[i];
    mx /= n;
    my /= n;
    for (size_t i = 0; i < n; i++) {
        variance += (x[i] - mx) * (x[i] - mx);
        covariance += (x[i] - mx) * (y[i] - my);
    }
    printf("%.5f %.5f ", mx, squares / n - mx * mx);
    printf("%.6f %.6f\n", variance / (n - 1), covariance / (n - 1));
    return 0;
}
