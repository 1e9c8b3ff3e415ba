// Which way a loop is left decides more than its count.
#include <stdio.h>

input private short x[4];
input open int choice;

int main(void) {
    int sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += x[i];
        if (i == choice) {  // steers: choice
            sum -= x[0];
            break;
        }
    }
    printf("%d\n", sum > 0);
}
