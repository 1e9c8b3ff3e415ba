#include "../data.h"

int main(void) {
    bool any = false;
    uint8_t all = 1;
    int product = 1;
    for (size_t i = 0; i < N; i++) {
        any |= a[i] == key;
        all &= a[i] <= twin[i];
        product *= b[i] != key;
    }
    printf("%d %d %d\n", any, all, product);
}
