// An open choice between pointers to private values.
#include <stdio.h>

input private short x[4];
input open int choice;

int main(void) {
    const short *chosen = choice > 1 ? &x[0] : &x[3];
    printf("%d\n", *chosen > x[2]);  // steers: choice
}
