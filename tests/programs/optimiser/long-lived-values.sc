// Values that live across hundreds of branches, a loop and a recursive call keep their cells.
// g-calls: 0
#include <stdio.h>

input private short x;
input open int n;

#define ONE if (n > step++) { long part = x + step; total += part; printf("."); }
#define FOUR ONE ONE ONE ONE
#define SIXTEEN FOUR FOUR FOUR FOUR
#define MANY SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN

long walk(int depth, long carried) {
    long early = carried + depth, total = 0, previous = 1;
    for (int pass = 0; pass < n - 1; pass++) {
        int step = pass;
        long before = total;
        MANY
        if (depth > 0) total += walk(depth - 1, early + previous);
        MANY
        previous = before;
    }
    return total + early - previous;
}

int main(void) {
    printf("%ld\n", walk(n - 1, x));
}
