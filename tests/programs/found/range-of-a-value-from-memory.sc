// The range of `previous` follows from the last store of the loop, two passes later.
#include <stdio.h>

input private int x;
input open unsigned passes;
int kept;

int main(void) {
    int previous = 0;
    do {
        printf("%d\n", x * previous > 0);
        previous = kept * 2;
        kept = 5;
        passes /= 2;
    } while (passes != 0);
}
