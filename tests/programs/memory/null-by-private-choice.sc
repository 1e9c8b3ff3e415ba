#include <stdio.h>
input private int x;
int a[2];
int main(void) {
    int *p = x ? a : NULL;
    printf("%d\n", *p);  // fault
}
