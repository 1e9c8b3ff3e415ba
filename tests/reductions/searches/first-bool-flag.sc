#include "../data.h"

int main(void) {
    bool found = false;
    T value = 0;
    for (size_t i = 0; i < N; i++) {
        if (!found && a[i] == key) {
            value = b[i];
            found = true;
        }
    }
    printf("%d %d\n", found, value);
}
