#include "../data.h"

int main(void) {
    T least = INT_MAX;
    for (size_t i = 0; i < N && least > key; i++)
        if (a[i] < least) least = a[i];
    printf("%d\n", least);
}
