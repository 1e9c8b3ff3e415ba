#include "../data.h"

int found, place;

static void search(size_t from, size_t to) {
    for (size_t i = from; i < to; i++)
        if (!found && a[i] == key) {
            found = 1;
            place = i;
        }
}

int main(void) {
    search(0, N / 2);
    search(N / 2, N);
    printf("%d %d\n", found, place);
}
