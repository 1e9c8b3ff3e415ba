#include <stdio.h>
#include <string.h>

int add(int a, int b) { return a + b; }

int main(void) {
    int list[4];
    int n = add(1);      // error: bad-call
    n = add(1, 2, 3);    // error: bad-call
    n = n(2);            // error: bad-call
    n = printf("hi\n");  // error: bad-call
    memset(list, 0, 3);  // error: bad-call
    return 0;
}
