// An open `?:` between private values.
#include <stdio.h>

input private short x[4];
input open int choice;

int main(void) {
    short first = x[0], second = x[1];
    short chosen = choice > 1 ? first : second;  // steers: choice
    printf("%d\n", chosen > x[2]);
}
