#define T uint64_t
#include "../data.h"

int main(void) {
    T least = UINT64_MAX;
    size_t place = 0;
    for (size_t i = 0; i < N; i++) {
        place = a[i] < least ? i : place;
        least = least < a[i] ? least : a[i];
    }
    printf("%lu %zu\n", least, place);
}
