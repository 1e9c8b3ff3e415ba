// p overflows in passes that are switched off, where the inner loop would then never end.
#include <stdio.h>
input private int x;
int main(void) {
    int bits = 0, p = 1;
    for (int i = 0; i < 40 && p < x; i++) {  // C leaves at p = 1024
        for (int q = p; q != 0; q >>= 1) bits++;
        p *= 2;
    }
    printf("%d\n", bits);
}
