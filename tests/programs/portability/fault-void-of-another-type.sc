#include <stdio.h>

input private int word;

struct point { int x; };
struct label { char text[4]; };

static int firstOf(const void *data) {
    const struct point *point = data;  // fault
    return point->x;
}

int main(void) {
    struct point point = {5};
    struct label other = {"a"};
    int result = firstOf(&point);
    if (word > 0) result = firstOf(&other);
    printf("%d\n", result);
    return 0;
}
