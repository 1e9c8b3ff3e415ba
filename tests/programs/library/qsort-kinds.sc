// Any length, any element, and any way to name the comparison.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
input private short a[];
struct item { const char *name; int weight; char tag[2]; };

static int rising(const void *x, const void *y) { return *(const short *)x - *(const short *)y; }
static int falling(const void *x, const void *y) { return rising(y, x); }
static int by_weight(const struct item *x, const struct item *y) { return x->weight - y->weight; }
static int by_text(const void *x, const void *y) { return strcmp(*(char *const *)x, *(char *const *)y); }
typedef int (*order)(const void *, const void *);

int main(void) {
    struct item items[] = {{"tea", a[0], "t"}, {"coffee", a[1], "c"}, {"milk", a[4], "m"}};
    qsort(items, 3, sizeof *items, (order)by_weight);
    for (int i = 0; i < 3; i++) printf("%s %s ", items[i].name, items[i].tag);
    for (size_t n = 0; n <= countof(a); n++) {
        qsort(a, n, sizeof a[0], n % 2 ? rising : falling);
        for (size_t i = 0; i < n; i++) printf("%d ", a[i]);
        puts("");
    }
    const char *words[] = {"pear", "fig", "apple"};
    char rows[3][4] = {"cy", "ann", "bo"};
    qsort(words, 3, sizeof words[0], by_text);
    qsort(rows, 3, sizeof rows[0], (order)strcmp);
    for (int i = 0; i < 3; i++) printf("%s %s ", words[i], rows[i]);
}
