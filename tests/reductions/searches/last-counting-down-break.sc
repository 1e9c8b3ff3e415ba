#include "../data.h"

int main(void) {
    int i;
    for (i = N - 1; i >= 0; i--)
        if (a[i] == key) break;
    printf("%d\n", i);
}
