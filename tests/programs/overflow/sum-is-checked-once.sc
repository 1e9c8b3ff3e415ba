// Two calls check the sum where it is divided, however many rows there are. The division takes 30.
// g-calls: 32
#include <stdio.h>

input private int x[];

int main(void) {
    int sum = 0;
    for (size_t i = 0; i < countof(x); i++) sum += x[i];
    printf("%d\n", sum / 10);
}
