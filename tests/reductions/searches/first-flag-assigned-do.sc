#include "../data.h"

int main(void) {
    int found;
    size_t i = 0;
    do {
        found = a[i] == key;
        i++;
    } while (!found && i < N);
    printf("%d %zu\n", found, i);
}
