#include <stdio.h>

float ratio;           // error: floating-point
long double precise;   // error: floating-point
double mean(int sum);  // error: floating-point

int main(void) {
    int half = 7 * 0.5;   // error: floating-point
    int million = 1e6;    // error: floating-point
    int cast = (float)7;  // error: floating-point
    int root = sqrt(49);  // error: floating-point
    printf("%.2f\n", 7);  // error: floating-point
    return ratio + precise + mean(1);
}
