#define T uint8_t
#include "../data.h"

int main(void) {
    size_t place = N;
    for (size_t i = N; i-- > 0;)
        if (a[i] == key) place = i;
    printf("%zu\n", place);
}
