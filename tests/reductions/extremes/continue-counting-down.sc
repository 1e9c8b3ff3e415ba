#define T uint32_t
#include "../data.h"

int main(void) {
    T most = 0, other = 0;
    for (size_t i = N; i > 0; i--) {
        if (a[i - 1] <= most) continue;
        most = a[i - 1];
        other = b[i - 1];
    }
    printf("%u %u\n", most, other);
}
