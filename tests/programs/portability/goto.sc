#include <stdio.h>

input private int m[3][3], wanted;

static int find(void) {
    int place = -1;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (m[i][j] == wanted) {
                place = 3 * i + j;
                goto found;
            }
    place = -2;
found:
    return place;
}

// The jump back to `fail` is no loop.
static int checked(int value) {
    if (value < 0) {
    fail:
        return -1;
    }
    if (value == 1) goto one;
    int square[2] = {value, value * 3};
    int *last = &square[1];
    if (*last > 20) goto fail;
    value = *last;
one:
two:
    return value;
}

static int digits(int value) {
    int count = 0, passes = 0;
again:
    count++;
    value /= 10;
    if (++passes == 4) goto done;
    if (value == 0) goto done;
    if (passes % 2) goto again;
    count += 100;
    goto again;
done:
    return count;
}

// A local keeps its value when a jump passes its definition.
static int kept(int skip) {
    int round = 0, sum = 0;
next:
    if (round > 0 && skip) goto use;
    int cells[2] = {round + 1};
use:
    cells[1] += 5;
    sum += cells[0] + cells[1];
    if (++round < 3) goto next;
    return sum;
}

static int nested(int kind) {
    int result = 0;
    switch (kind)
    case 0:
        if (wanted > 3) {
            result += 1;
        case 1:
            result += 10;
        } else
        default:
            result += 100;
    return result;
}

int main(void) {
    printf("%d %d %d %d\n", find(), checked(wanted), checked(m[2][2]), checked(m[0][0]));
    printf("%d %d %d\n", digits(wanted * 25), kept(wanted > 0), kept(wanted < 0));
    printf("%d %d %d\n", nested(m[0][0] - 1), nested(m[0][0]), nested(wanted));
    return 0;
}
