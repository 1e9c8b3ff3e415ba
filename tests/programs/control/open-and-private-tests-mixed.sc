// Open branches still branch between and inside private ones.
#include <stdio.h>

input private int v[5];

int calls;

static int note(int x) {
    calls++;
    return x;
}

static int classify(int x, int mode) {
    if (mode == 0) return 7;
    if (x < 0) return -1;
    if (mode == 1) return x + 1;
    if (x == 0 || (mode == 2 && note(x) > 1)) return 20;
    int r = 0;
    if (mode > 2 || x > 4) r = x; else r = -x;
    return r;
}

static int by_switch(int x, int mode) {
    int r = 1;
    switch (x) {
    case 0:
        r += 10;
    case 1:
        r += 100;
        if (mode == 1) break;
    default:
        r *= 2;
        break;
    case 2:
        switch (mode) {
        case 2: return -5;
        case 3: if (note(x)) break;
        default: r = 0;
        }
    }
    return r;
}

int main(void) {
    for (int mode = 0; mode < 4; mode++) {
        for (int i = 0; i < 5; i++) printf("%d/%d ", classify(v[i], mode), by_switch(v[i], mode));
        printf("%d\n", calls);
    }
    return 0;
}
