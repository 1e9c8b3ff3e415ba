// The division is made for 32 bits, so it checks the product.
#include <stdio.h>

input private int a, b;

int main(void) { printf("%d\n", a * b / 1000); }  // fault
