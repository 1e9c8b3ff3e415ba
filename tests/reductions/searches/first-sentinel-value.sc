#define T int16_t
#include "../data.h"

int main(void) {
    int found = -1;
    for (size_t i = 0; i < N; i++)
        if (found == -1 && a[i] == key) found = b[i];
    printf("%d\n", found);
}
