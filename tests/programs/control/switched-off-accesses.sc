// Arms that C does not take reach far outside their objects, and must touch nothing.
#include <stdio.h>

input private int never;
input open int far;
input private int tiny[];

static const char words[2][4] = {"ab", "cde"};

static int length(const char *s) {
    int n = 0;
    while (s[n] != 0) n++;
    return n;
}

int main(void) {
    int guard = 1, cells[2] = {2, 3}, *nowhere = 0, *rows[1] = {cells}, sum = 0;
    if (never) {
        int scratch[2];
        scratch[far] = scratch[-far] = scratch[2] = 9;
        cells[far] = cells[-1] = *nowhere;
        *nowhere = tiny[never + 5] + tiny[far];
        rows[far][0] = 4;
        sum = length(words[far]) + scratch[far];
        for (int i = 0; i < 4; i++) cells[i] = cells[i + 1];
    }
    printf("%d %d %d %d\n", guard, cells[0], cells[1], sum);
    return 0;
}
