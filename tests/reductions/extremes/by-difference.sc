#define T int16_t
#include "../data.h"

int main(void) {
    int most = a[0];
    for (size_t i = 1; i < N; i++)
        if (a[i] - most > 0) most = a[i];
    printf("%d\n", most);
}
