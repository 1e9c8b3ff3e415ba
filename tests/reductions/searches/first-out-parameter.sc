#include "../data.h"

static bool is_match(T x) { return x == key; }

static bool look_up(T *value) {
    for (size_t i = 0; i < N; i++) {
        if (!is_match(a[i])) continue;
        *value = b[i];
        return true;
    }
    return false;
}

int main(void) {
    T value = 3;
    bool found = look_up(&value);
    printf("%d %d\n", found, value);
}
