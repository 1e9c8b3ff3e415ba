#define T int8_t
#include "../data.h"

int main(void) {
    int top = INT_MIN, winners = 0;
    for (size_t i = 0; i < N; i++) {
        if (a[i] > top) {
            top = a[i];
            winners = 1;
        } else if (a[i] == top) {
            winners++;
        }
    }
    T least = key;
    size_t count = 0;
    for (size_t i = 0; i < N; i++) {
        if (b[i] < least) least = b[i], count = 0;
        count += b[i] == least;
    }
    printf("%d %d %d %zu\n", top, winners, least, count);
}
