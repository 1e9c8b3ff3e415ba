// A loop of open work does not show its count, so where it ends is the host's own.
#include <stdio.h>

input private short x[4];
input open int keys[3];

int main(void) {
    int place = 0;
    while (place < 3 && keys[place] != 1) place++;
    printf("%d\n", x[place] > 0);  // steers: keys
}
