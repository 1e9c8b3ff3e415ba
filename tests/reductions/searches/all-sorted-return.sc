#include "../data.h"

static int is_sorted(const T *list, int count) {
    for (int i = 1; i < count; i++)
        if (list[i - 1] > list[i]) return 0;
    return 1;
}

int main(void) {
    printf("%d\n", is_sorted(a, N));
}
