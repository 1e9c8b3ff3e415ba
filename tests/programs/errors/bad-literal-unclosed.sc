#include <stdio.h>

int main(void) {
    puts("hello);  // error: bad-literal
    return 0;
}
