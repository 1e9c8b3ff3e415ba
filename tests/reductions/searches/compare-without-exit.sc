#define T uint8_t
#include "../data.h"

int main(void) {
    int order = 0;
    for (size_t i = 0; i < N; i++)
        if (order == 0) order = a[i] - twin[i];
    printf("%d\n", order);
}
