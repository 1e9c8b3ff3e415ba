// Three choices on one comparison are one request.
// g-calls: 3
// sign-tests: 1
#include <stdio.h>

input private int x, a, b;

int main(void) { printf("%d %d %d\n", x > 0 ? a : 0, x > 0 ? b : 0, x < 0 ? a : 0); }
