// A swap of two cells that were just read shares one G with their comparison, even though the two
// might be the same cell.
// g-calls: 1
#include <stdio.h>

input private int list[3];
input open int i, j;

int main(void) {
    if (list[i] > list[j]) {
        int larger = list[i];
        list[i] = list[j];
        list[j] = larger;
    }
    printf("%d %d %d\n", list[0], list[1], list[2]);
}
