// A sign test takes a number of any width, and `decrypt` finds a plain sum that does not fit.
// g-calls: 1
#include <stdio.h>

input private int a, b, c;
input open int price;

int main(void) { printf("%d %d\n", a + b > c, (a + b) * price - c); }
