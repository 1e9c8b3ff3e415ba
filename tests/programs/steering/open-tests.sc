// The host's comparisons as factors and as operands, and branches that lead only to open work.
#include <secure.h>
#include <stdio.h>

input private short x[4];
input open short limits[4];

static int magnitude(int value) {
    if (value < 0) return -value;
    return value;
}

int main(void) {
    int sum = 0, highest = 0, negatives = 0;
    for (int i = 0; i < 4; i++) {
        if (limits[i] > highest) highest = limits[i];
        if (limits[i] < 0) negatives++;
        sum += (limits[i] > 5) * x[i] + SECURE_MIN(x[i], limits[i]);
        sum += SECURE_CLAMP(x[i], -magnitude(limits[i]), highest);
    }
    if (negatives > 0) printf("%d are negative\n", negatives);
    printf("%d\n", sum > negatives);
}
