// Open things may be written under a private condition where nothing outside can tell.
#include <stdio.h>

input private int secret;
input private int list[4];

struct span { int first, count; };

static void fill(int *target, int n) {
    for (int i = 0; i < n; i++) target[i] = n - 1 - i;
}

static struct span middle(int n) {
    struct span s = {1, n - 2};
    return s;
}

static int reversed_digits(void) {
    open int order[4];
    fill(order, 4);
    int number = 0;
    for (open int i = 0; i < 4; i++) number = number * 10 + list[order[i]];
    return number;
}

int main(void) {
    int total = 0;
    open int i;
    if (secret > 2) {
        open int step = 1;
        step++;
        for (i = 0; i < 4; i += step) total += list[i];
        struct span s = middle(4);
        for (int k = 0; k < s.count; k++) total += list[s.first + k];
        total += reversed_digits();
    }
    for (i = 0; i < 4; i++) {
        if (list[i] == secret) break;
        total += i;
    }
    for (i = 0; i < 2; i++) printf("%d %d\n", i, total);
    return 0;
}
