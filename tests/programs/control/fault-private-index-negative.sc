#include <stdio.h>

input private int i;

int main(void) {
    int a[3] = {1, 2, 3};
    a[i + 1] = 5;
    a[i] += 1; // fault
    printf("%d\n", a[0]);
    return 0;
}
