#include "../data.h"

int main(void) {
    int best = 0;
    for (size_t i = 1; i < N; i++)
        if (a[i] < a[best]) best = i;
    printf("%d %d %d\n", best, a[best], b[best]);
}
