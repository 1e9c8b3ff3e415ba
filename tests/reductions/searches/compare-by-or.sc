#define T uint8_t
#include "../data.h"

int main(void) {
    uint8_t difference = 0;
    for (size_t i = 0; i < N; i++) difference |= a[i] ^ twin[i];
    printf("%d\n", difference == 0);
}
