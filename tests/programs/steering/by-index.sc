// The host's value is the index of a private one.
#include <stdio.h>

input private short x[4];
input open int features[3];

int main(void) {
    int count = 0;
    for (int i = 0; i < 4; i++) count += x[i] > 0;
    for (int i = 0; i < 3; i++) count += x[features[i]] < 0;  // steers: features
    printf("%d\n", count);
}
