// A swap of two cells that were just read shares one G with their comparison.
// g-calls: 2
#include <stdio.h>

input private int list[];

int main(void) {
    for (size_t i = 1; i < countof(list); i++) {
        if (list[i - 1] > list[i]) {
            int larger = list[i - 1];
            list[i - 1] = list[i];
            list[i] = larger;
        }
    }
    for (size_t i = 0; i < countof(list); i++) printf("%d\n", list[i]);
}
