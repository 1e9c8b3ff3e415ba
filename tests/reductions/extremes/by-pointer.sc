#include "../data.h"

int main(void) {
    const T *best = a;
    for (const T *p = a + 1; p < a + N; p++)
        if (*p < *best) best = p;
    static T copy[1000];
    for (size_t i = 0; i < N; i++) copy[i] = b[i];
    T *top = NULL;
    for (size_t i = 0; i < N; i++)
        if (!top || copy[i] > *top) top = &copy[i];
    printf("%d %d %d\n", *best, (int)(best - a), (int)(top - copy));
}
