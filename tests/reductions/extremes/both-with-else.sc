#include "../data.h"

int main(void) {
    T low = a[0], high = a[0];
    for (size_t i = 1; i < N; i++) {
        if (a[i] < low) low = a[i];
        else if (a[i] > high) high = a[i];
    }
    printf("%d %d\n", low, high);
}
