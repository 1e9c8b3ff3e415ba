#include <stdio.h>

int add(int a, int b) { return a + b; }

int main(void) {
    int n = add(1);      // error: bad-call
    n = add(1, 2, 3);    // error: bad-call
    n = n(2);            // error: bad-call
    n = printf("hi\n");  // error: bad-call
    return 0;
}
