// The index starts open, and the read that moves it on is the one that it is used in.
#include <stdio.h>

input open int next[5], weight[5];
input private int steps[6];

int main(void) {
    int at = 0, total = 0;
    for (int i = 0; i < 6; i++) {
        total += weight[at];
        if (steps[i] > 0) at = next[at];
    }
    int other = 0;
    for (int i = 0; i < 6; i++)
        if (steps[i] > 0) other = next[other];
    printf("%d %d %d\n", at, total, other);
}
