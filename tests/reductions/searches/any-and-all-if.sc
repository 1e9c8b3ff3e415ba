#include "../data.h"

int main(void) {
    int any = 0;
    bool all = true;
    for (size_t i = 0; i < N; i++) {
        if (a[i] == key) any = 1;
        if (a[i] != twin[i]) all = false;
    }
    printf("%d %d\n", any, all);
}
