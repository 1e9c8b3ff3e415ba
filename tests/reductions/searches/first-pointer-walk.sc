#include "../data.h"

static long offset_of(const T *begin, const T *end, T wanted) {
    for (const T *p = begin; p != end; ++p)
        if (*p == wanted) return p - begin;
    return -1;
}

int main(void) {
    printf("%ld\n", offset_of(a, a + N, key));
}
