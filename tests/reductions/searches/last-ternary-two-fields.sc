#define T uint64_t
#include "../data.h"

int main(void) {
    long place = -1;
    T value = 0;
    for (size_t i = 0; i < N; i++) {
        place = a[i] != key ? place : (long)i;
        value = a[i] == key ? b[i] : value;
    }
    printf("%ld %lu\n", place, value);
}
