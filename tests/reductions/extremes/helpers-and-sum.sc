#define T int16_t
#include "../data.h"

static int min(int x, int y) { return x < y ? x : y; }

static int max(int x, int y) {
    if (x >= y) return x;
    return y;
}

int main(void) {
    int low = a[0], high = a[0];
    long sum = 0;
    for (size_t i = 0; i < N; i++) {
        low = min(low, a[i]);
        high = max(a[i], high);
        sum += a[i];
    }
    printf("%d %d %ld\n", low, high, sum);
}
