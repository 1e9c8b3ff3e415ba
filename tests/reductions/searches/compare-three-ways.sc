#include "../data.h"

static int compare(void) {
    for (size_t i = 0; i < N; i++) {
        if (a[i] < twin[i]) return -1;
        else if (a[i] > twin[i]) return 1;
    }
    return 0;
}

int main(void) {
    printf("%d\n", compare());
}
