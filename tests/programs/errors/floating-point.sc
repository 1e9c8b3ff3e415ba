#pragma secc precision 32
#include <math.h>

int main(void) {
    double _Complex wave;  // error: floating-point
    double none = NAN;  // error: floating-point
    int rest = 7.5 % 2;  // error: type-mismatch
    int flipped = ~0.5;  // error: type-mismatch
    unsigned double odd;  // error: bad-declaration
    return 0;
}
