#include <stdio.h>

input private int key;
const int table[8] = {2, 3, 5, 7, 11, 13, 17, 19};

int main(void) {
    int low = 0, high = 8, sum = 0;
    _Pragma("loopbound min 3 max 4")
    while (low < high) {
        int middle = (low + high) / 2;
        if (table[middle] < key) low = middle + 1;
        else high = middle;
    }
    // A loop that needs no bound gets none.
#pragma loopbound min 1 max 1
    for (int i = 0; i < 8; i++) sum += table[i];
    printf("%d %d\n", low, sum);
}
