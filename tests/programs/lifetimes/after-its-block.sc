#include <stdio.h>

input private int k;

int main(void) {
    int *last = NULL, sum = 0;
    for (int i = 0; i < 3; i++) {
        int local = k + i;
        if (last) sum += *last;  // fault
        last = &local;
    }
    printf("%d\n", sum);
}
