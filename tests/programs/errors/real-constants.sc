#pragma secc precision 32
#include <stdio.h>

double tiny = 1e-12;  // warning: constant-underflow

int main(void) {
    double huge = 1e18;  // warning: constant-overflow
    printf("%.1f %d\n", tiny, huge > 2e14);
    if (tiny > 1) printf("%.1f\n", 7);  // warning: format-mismatch
    return 0;
}
