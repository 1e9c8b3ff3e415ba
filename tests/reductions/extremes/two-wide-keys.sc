#define T uint64_t
#include "../data.h"

int main(void) {
    size_t best = 0;
    for (size_t i = N; i-- > 1;)
        if (a[i] > a[best] || (a[i] == a[best] && b[i] <= b[best])) best = i;
    printf("%zu\n", best);
}
