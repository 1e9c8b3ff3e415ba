#include <stdlib.h>

#include "../data.h"

int main(void) {
    int positive = 0, gap = -1;
    for (size_t i = 0; i < N; i++)
        if (a[i] > 0 && (positive == 0 || a[i] < positive)) positive = a[i];
    for (size_t i = 0; i < N; i++) {
        int d = abs(price[i] % 1000 - (key > 0));
        if (gap == -1 || d < gap) gap = d;
    }
    printf("%d %d\n", positive, gap);
}
