// The dearest of the usual comparisons, on a length that is set at run time.
// g-budget: 10000
#include <stdio.h>
#include <stdlib.h>
input private int keys[];
struct record { int id, key, value; } records[128];

static int by_key(const void *a, const void *b) {
    const struct record *x = a, *y = b;
    if (x->key < y->key) return -1;
    if (x->key > y->key) return 1;
    return 0;
}

int main(void) {
    for (int i = 0; i < countof(keys); i++) records[i] = (struct record){i, keys[i], keys[127 - i]};
    qsort(records, countof(keys), sizeof records[0], by_key);
    for (int i = 0; i < 128; i++) printf("%d %d %d\n", records[i].id, records[i].key, records[i].value);
}
