#include "../data.h"

int main(void) {
    T least = a[0];
    for (size_t i = 1; i < N; i++)
        if (a[i] < least) least = a[i];
    printf("%d\n", least);
}
