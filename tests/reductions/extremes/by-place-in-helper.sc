#define T uint16_t
#include "../data.h"

static size_t place_of_most(const T *list, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) best = list[i] >= list[best] ? i : best;
    return best;
}

int main(void) {
    printf("%zu %zu\n", place_of_most(a, N), place_of_most(b + 1, N - 1));
}
