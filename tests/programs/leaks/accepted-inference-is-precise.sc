// Each open use here would be refused by a coarser analysis.
#include <stdio.h>

input private int secret;
input open int mode;

struct pair { int shown, hidden; };

static int twice(int x) { return 2 * x; }

static void copy(int *to, const int *from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[i];
}

static int first_multiple(int n) {
    for (int i = 1; i < 9; i++) {
        if (i % n == 0) {
            if (secret > i) return i;
            return -i;
        }
    }
    puts("none");
    return 0;
}

int main(void) {
    int x = secret;
    printf("%d\n", twice(x));
    x = mode;
    open int overwritten = twice(x);

    struct pair p = {mode, secret};
    open int field = p.shown;

    int hidden[2] = {secret, secret}, shown[2] = {1, 2}, a[2], b[2];
    copy(a, hidden, 2);
    copy(b, shown, 2);
    open int element = b[1];

    int skipped = 0, sum = 0;
    for (int i = 0; i < 5; i++) {
        if (i == mode) {
            skipped++;
            continue;
        }
        if (secret > i) continue;
        sum += i;
    }
    open int count = skipped;

    printf("%d %d %d %d\n", overwritten, field, element, count);
    printf("%d %d %d\n", a[0] + p.hidden, sum, first_multiple(mode));
    printf("%d\n", first_multiple(11));
    for (int i = 0; i < 3; i++)
        if (secret == i) return 0;
    if (secret > 0) return 0;
    return 0;
}
