#include <stdlib.h>
#include <string.h>

input private int secret;

static void copy(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

static int order(const void *a, const void *b) { return 0; }

int main(void) {
    int count = 0, list[2];
    void *untyped = list;
    copy(&count, &secret, sizeof count);
    while (count > 0) count--;          // error: leak-loop
    qsort(untyped, 2, secret, order);   // error: leak-assign
    return 0;
}
