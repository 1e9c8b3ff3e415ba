// To find the end of a private string takes G, even in a program that has no other. The end of an
// open string is free to find.
// g-budget: 12
#include <stdio.h>

input private char secrets[2][2];
input open char name[4];

int main(void) {
    puts(&secrets[0][0]);  // sends: 4 [97] [0] [0] [0]
    puts(name);            // sends: 4 99 0 0 0
}
