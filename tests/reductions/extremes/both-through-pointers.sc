#define T int64_t
#include "../data.h"

static void range_of(const T *list, size_t count, T *low, T *high) {
    *low = *high = *list;
    while (count--) {
        if (*list < *low) *low = *list;
        if (*list > *high) *high = *list;
        list++;
    }
}

int main(void) {
    T low, high;
    range_of(a, N, &low, &high);
    printf("%ld %ld\n", low, high);
    range_of(b, N, &low, &high);
    printf("%ld %ld\n", low, high);
}
