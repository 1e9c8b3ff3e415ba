#include <stdio.h>

input private int secret;
input open int mode;

int main(void) {
    if (mode < 0) return 2;
    printf("%d\n", secret);
    if (mode == 1) return secret; // error: leak-assign
    if (secret == 7) return 1; // error: leak-assign
    if (secret == 8) return 3; // error: leak-assign
    return 0;
}
