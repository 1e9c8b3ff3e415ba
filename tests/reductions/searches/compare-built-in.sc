#define T uint8_t
#include "../data.h"

int main(void) {
    printf("%d %d\n", memcmp(a, twin, N) == 0, memcmp(a, twin, N) < 0);
}
