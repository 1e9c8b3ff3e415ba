// However the result is passed on, the message names the function that has none.
#include <stdio.h>

int main(void) {
    int chosen = 1 ? printf("a") : 2;  // error: bad-call
    int last = (chosen++, puts("b"));  // error: bad-call
    return last;
}
