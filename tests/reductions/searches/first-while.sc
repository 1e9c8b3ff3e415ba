#include "../data.h"

int main(void) {
    size_t i = 0;
    while (i < N && a[i] != key) i++;
    printf("%zu\n", i);
}
