// The shift takes the offset to look back. One that looks ahead must still be a fault.
#include <stdio.h>

input private int back;

int main(void) {
    int row[48] = {back};
    for (int w = 47; w >= 20; w--)
        if (back <= w) row[w] += row[w - back];  // fault
    printf("%d\n", row[47]);
}
