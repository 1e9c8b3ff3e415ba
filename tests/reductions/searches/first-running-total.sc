#define T int16_t
#include "../data.h"

int main(void) {
    long total = 0;
    int place = -1;
    for (size_t i = 0; i < N; i++) {
        total += a[i];
        if (total > key) {
            place = i;
            break;
        }
    }
    printf("%d %ld\n", place, total);
}
