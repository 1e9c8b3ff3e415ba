// A count of iterations may show, and so may what follows from it.
// counts: n
// counts: stop
#include <secure.h>
#include <stdio.h>

input private short x[6];
input open int n, stop;
input open short weights[6];

int main(void) {
    int sum = 0, i;
    short least = x[0];
    for (i = 0; i < n; i++)
        if (x[i] < least) least = x[i];
    for (i = 0; i < n && i != stop; i++) sum += weights[i] * x[i];
    SECURE_SORT(x, n);
    printf("%d %d %d\n", sum, least, x[i]);
}
