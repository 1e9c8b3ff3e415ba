#include "../data.h"

int main(void) {
    size_t place = N;
    for (size_t i = 0; i < N; i++) place = (place == N && a[i] >= key) ? i : place;
    printf("%zu\n", place);
}
