#include <stdio.h>

input private int width;

int main(void) {
    printf("%*d\n", width, 7);  // error: leak-assign
    return 0;
}
