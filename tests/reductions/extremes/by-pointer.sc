#include "../data.h"

int main(void) {
    const T *best = a;
    for (const T *p = a + 1; p < a + N; p++)
        if (*p < *best) best = p;
    printf("%d %d\n", *best, (int)(best - a));
}
