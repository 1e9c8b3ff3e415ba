// A choice that is not taken offers the local of an earlier pass, which must not displace this one.
#include <stdio.h>

input private int k;

int main(void) {
    int *earlier = NULL, sum = 0;
    for (int i = 0; i < 3; i++) {
        int local = i, *cell = &local;
        if (k < 0) cell = earlier;
        *cell += k;
        sum += local;
        earlier = &local;
    }
    printf("%d\n", sum);
}
