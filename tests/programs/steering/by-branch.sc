// An open `if` around private work, in a callee.
#include <stdio.h>

input private short x[4];
input open int choice;

static void add(int *sum, int i) {
    *sum += x[i];
}

int main(void) {
    int sum = 0;
    for (int i = 0; i < 4; i++)
        if (choice >> i & 1) add(&sum, i);  // steers: choice
    printf("%d\n", sum > 0);
}
