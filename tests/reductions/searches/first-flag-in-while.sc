#define T int64_t
#include "../data.h"

int main(void) {
    bool searching = true;
    T value = -1;
    size_t i = 0;
    while (searching && i < N) {
        if (a[i] == key) {
            value = b[i];
            searching = false;
        }
        i++;
    }
    printf("%ld %zu\n", value, i);
}
