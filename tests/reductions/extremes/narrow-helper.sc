#define T uint8_t
#include "../data.h"

static int max(int x, int y) { return x > y ? x : y; }

int main(void) {
    uint8_t high = 0;
    for (size_t i = 0; i < N; i++) high = max(high, a[i]);
    printf("%d\n", high);
}
