// A pointer keeps the bounds of its array, although another field lies next in memory.
#include <stdio.h>

struct buffer { int cells[3]; int guard; };

static int sum(const int *list, int last) {
    int total = 0;
    for (int i = 0; i <= last; i++) total += list[i];  // fault
    return total;
}

int main(void) {
    struct buffer buffer = {{1, 2, 3}, 4};
    printf("%d\n", sum(buffer.cells, 3));
    return 0;
}
