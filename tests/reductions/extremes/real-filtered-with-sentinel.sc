#pragma secc precision 32
#include <math.h>

#define T int16_t
#include "../data.h"

int main(void) {
    float least = -1;
    int place = 0;
    for (int i = 0; i < (int)N; i++) {
        if (b[i] < key) continue;
        float gap = fabsf(a[i] / 4.0f - 1.5f);
        if (least < 0 || gap < least) least = gap, place = i;
    }
    printf("%.2f %d\n", least, place);
}
