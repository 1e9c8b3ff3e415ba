#include "../data.h"

int main(void) {
    int place = -1;
    for (size_t i = 0; i < N; i++)
        if (place < 0 && a[i] == key) place = i;
    printf("%d\n", place);
}
