// A callee stores a constant, but only if the host's value says so.
#include <stdio.h>

input private short x[4];
input open int choice;

static int place;

static void move(int depth) {
    if (depth > 0) move(depth - 1);
    place = 3;
}

int main(void) {
    if (choice == 2) move((int)countof(x));
    printf("%d\n", x[place] > 0);  // steers: choice
}
