// A constant is stored at a place that the host's value picks.
#include <stdio.h>

input private short x[4];
input open int choice;

int main(void) {
    int places[2] = {0, 0};
    places[choice & 1] = 3;
    printf("%d\n", x[places[0]] > 0);  // steers: choice
}
