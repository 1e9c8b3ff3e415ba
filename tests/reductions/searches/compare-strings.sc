#define T uint8_t
#include "../data.h"

static int compare(const T *s, const T *t, size_t n) {
    for (; n > 0; n--, s++, t++) {
        if (*s != *t) return *s - *t;
        if (*s == 0) break;
    }
    return 0;
}

int main(void) {
    printf("%d\n", compare(a, twin, N));
}
