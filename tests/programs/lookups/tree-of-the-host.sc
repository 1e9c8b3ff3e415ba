// Each place in the open tables comes from an entry at the one before.
#include <stdio.h>

input open int left[3], right[3];
input private int x;

int main(void) {
    int n = 0;
    while (left[n] != -1) bound(3)
        n = x > 0 ? left[n] : right[n];
    printf("%d\n", n);
}
