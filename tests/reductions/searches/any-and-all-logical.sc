#include "../data.h"

int main(void) {
    int any = 0, all = 1;
    for (size_t i = 0; i < N; i++) {
        any = any || a[i] == key;
        all = a[i] >= key && all;
    }
    printf("%d %d\n", any, all);
}
