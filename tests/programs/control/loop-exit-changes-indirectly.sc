// The open way out of each loop depends on its counter, though no test names that.
#include <stdio.h>

input private int k;

int main(void) {
    int rest = k, digits = 0;
    for (int i = 0; rest > 0; i++) {
        int last = 0;
        for (int j = 0; j < i; j++) last = j;
        if (last == 4) break;
        rest /= 10;
        digits++;
    }
    rest = k;
    for (int i = 0; rest > 0; i++) {
        int seen[1] = {0};
        if (i > 4) seen[0] = 1;
        if (seen[0]) break;
        rest /= 10;
        digits++;
    }
    printf("%d\n", digits);
}
