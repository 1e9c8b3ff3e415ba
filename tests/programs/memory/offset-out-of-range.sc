#include <stdio.h>
input private int k;
int a[4];
int main(void) {
    int *p = a + k;
    printf("%d\n", p[-1]);
    printf("%d\n", *p);  // fault
}
