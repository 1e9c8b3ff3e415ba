// Prices keep their cents, and sums of squares neither overflow nor vanish.
#include <float.h>
#include <math.h>
#include <stdio.h>

input private int cents, small;
private float tax = 0.19f;
static const double scales[] = {1e150, 1e-170, -0.0};

int main(void) {
    double price = cents / 100.0;
    printf("%d %ld %.9g\n", price == 12.35, (long)(price * 100), (float)price * tax);
    printf("%g %g %g\n", price * scales[0] * scales[0], small * scales[1] * 1e-150, 1 / scales[2]);
    printf("%zu %d %d\n", sizeof tax, 0.1f == 0.1, 1 + DBL_EPSILON / 2 == 1);
    return 0;
}
