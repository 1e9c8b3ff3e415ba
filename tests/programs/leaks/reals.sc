#pragma secc precision 32
#include <math.h>
#include <stdlib.h>

input private double secret;
open double shown;
struct reading { open float value; } last;

int main(void) {
    shown = secret * 0.5;  // error: leak-assign
    last.value = fabs(secret);  // error: leak-assign
    open int whole = secret;  // error: leak-assign
    for (double x = 0; x < secret; x += 0.5) {}  // error: leak-loop
    return 0;
}
