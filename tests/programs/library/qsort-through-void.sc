#include <stdio.h>
#include <stdlib.h>

input private signed char values[4];

struct pair { short key; int place; };

static void sort(void *base, size_t count, size_t size, int (*order)(const void *, const void *)) {
    qsort(base, count, size, order);
}

static int byByte(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
static int byKey(const void *a, const void *b) {
    return ((const struct pair *)a)->key - ((const struct pair *)b)->key;
}
static int bySecond(const void *a, const void *b) { return ((const int *)a)[1] - ((const int *)b)[1]; }

int main(void) {
    struct pair pairs[3];
    int rows[3][2];
    for (int i = 0; i < 3; i++) {
        pairs[i] = (struct pair){values[i], i};
        rows[i][0] = i;
        rows[i][1] = -values[i];
    }
    sort(values + 1, 3, 1, byByte);
    sort(pairs, 3, sizeof *pairs, byKey);
    sort(rows, 3, sizeof *rows, bySecond);
    sort(NULL, 0, 4, byByte);
    for (int i = 0; i < 3; i++) printf("%d %d %d\n", values[i + 1], pairs[i].place, rows[i][0]);
    return 0;
}
