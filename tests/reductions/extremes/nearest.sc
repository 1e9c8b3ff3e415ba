#define T int16_t
#include "../data.h"

static int distance(int x, int y) { return x > y ? x - y : y - x; }

int main(void) {
    T nearest = a[0];
    for (size_t i = 1; i < N; i++)
        if (distance(a[i], key) < distance(nearest, key)) nearest = a[i];
    printf("%d\n", nearest);
}
