#include "../data.h"

int main(void) {
    int found = 0;
    T value = 0;
    for (size_t i = 0; i < N; i++) {
        if (a[i] == key) {
            found = 1;
            value = b[i];
        }
        if (found) break;
    }
    printf("%d\n", value);
}
