// A pointer counts as three cells towards the limits, whatever it takes.
#include <stdio.h>

input private int k;
int *p[3000000];

int main(void) {
    p[5] = &k;
    printf("%d\n", *p[5]);
}
