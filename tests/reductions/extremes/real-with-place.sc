#pragma secc precision 32
#include <math.h>

#define T int16_t
#include "../data.h"

int main(void) {
    double least = INFINITY;
    int place = -1;
    for (int i = 0; i < (int)N; i++) {
        double share = a[i] * 0.5 / (1 << i % 4);
        if (share < least) {
            least = share;
            place = i;
        }
    }
    printf("%.4f %d\n", least, place);
}
