#include <stdio.h>

input private int secret;
input private int list[8];
input open int limit;

int main(void) {
    int x = secret, i = 0;
    while (x > 0) x--; // error: leak-loop
    do { // error: leak-loop
        x++;
    } while (x < secret);
    for (open int k = 0; k < secret; k++) x++; // error: leak-loop
    for (;;) { // error: leak-loop
        if (x-- == 0) break;
    }
    for (int k = 0;; k++) { // error: leak-loop
        if (list[k % 8] > 0) continue;
        if (k > 8) break;
    }
    for (int k = 0;; k++) { // error: leak-loop
        if (k > 8 && x > 0) break;
    }
    while (i < 8) { // error: leak-loop
        if (list[0] > 0) i++;
    }
    while (x > 0) bound(secret) x--; // error: leak-loop
    // The open test never changes, so it cannot end the loop.
    while (limit > 0 && x > 0) x--; // error: leak-loop
    while (x > 0) { // error: leak-loop
        if (0) break;
        x--;
    }
    printf("%d\n", x);
    return 0;
}
