#include "../data.h"

int main(void) {
    T low = a[0], high = a[0];
    size_t low_at = 0, high_at = 0;
    for (size_t i = 1; i < N; i++) {
        if (a[i] > high) {
            high = a[i];
            high_at = i;
        } else if (a[i] < low) {
            low = a[i];
            low_at = i;
        }
    }
    printf("%d %zu %d %zu\n", low, low_at, high, high_at);
}
