// A 0 among the host's values does not show, whether it is added, stored or chosen.
// ring: 18
#include <stdio.h>

input private short x[4];
input open short offsets[4];

static int kept[4];

int main(void) {
    int count = 0;
    for (int i = 0; i < 4; i++) {
        count += x[i] + offsets[i] > 0;
        kept[i] = offsets[i];
    }
    for (int i = 0; i < 4; i++) {
        if (x[i] > 4) kept[i] = x[i];
        count += kept[i] > (x[i] < 0 ? offsets[0] : offsets[1]);
    }
    printf("%d\n", count);
}
