#pragma secc precision 32
#include <math.h>

#define T int16_t
#include "../data.h"

static double larger(double x, double y) { return y > x ? y : x; }

int main(void) {
    double top = a[0] * 0.25;
    size_t nearest = 0;
    for (size_t i = 1; i < N; i++) top = larger(top, a[i] * 0.25);
    for (size_t i = 1; i < N; i++)
        if (fabs(b[i] * 0.5 - key) <= fabs(b[nearest] * 0.5 - key)) nearest = i;
    printf("%.2f %zu\n", top, nearest);
}
