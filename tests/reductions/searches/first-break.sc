#include "../data.h"

int main(void) {
    int place = -1;
    T value = 7;
    for (size_t i = 0; i < N; i++) {
        if (a[i] == key) {
            place = i;
            value = b[i];
            break;
        }
    }
    printf("%d %d\n", place, value);
}
