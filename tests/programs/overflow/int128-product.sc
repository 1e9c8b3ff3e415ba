#include <stdio.h>

input private long a;

int main(void) {
    __int128 square = (__int128)a * a;
    __int128 cube = square * a; // fault
    printf("%d\n", cube > 0);
    return 0;
}
