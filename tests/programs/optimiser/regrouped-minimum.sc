// Two minima: one is kept in globals by a helper, and the other is known only by its place.
// needs: canonicalise-loops inline-helpers promote-accumulators carry-derived-values
#include <stdio.h>

input private short a[];
int least = 100, place;

static void consider(int i) {
    if (a[i] < least) {
        least = a[i];
        place = i;
    }
}

int main(void) {
    for (int i = 0; i < countof(a); i++) consider(i);
    int last = 0;
    for (int i = 1; i < countof(a); i++)
        if (a[i] <= a[last]) last = i;
    printf("%d %d %d\n", least, place, last);
}
