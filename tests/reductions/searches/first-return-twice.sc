#define T uint32_t
#include "../data.h"

static int64_t find(const T *keys, const T *values, size_t count, T wanted) {
    for (size_t i = 0; i < count; i++)
        if (keys[i] == wanted) return values[i];
    return -1;
}

int main(void) {
    printf("%ld %ld\n", find(a, b, N, key), find(b, a, N, key));
}
