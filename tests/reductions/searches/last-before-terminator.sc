#include "../data.h"

int main(void) {
    int place = -1;
    for (size_t i = 0; i < N && twin[i] == a[i]; i++)
        if (b[i] > key) place = i;
    printf("%d\n", place);
}
