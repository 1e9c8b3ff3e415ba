#include <stdio.h>
#include <stdlib.h>

input private int secret;

int main(void) {
    int count = 0;
    for (int i = 0;; i++) {
        if (secret > i) count++;
        printf("%d\n", count);
        if (i == 3) exit(0);
    }
}
