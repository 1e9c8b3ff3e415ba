#include <stdint.h>
#include <stdio.h>

input private int from[2];

static void copy(void *to, const void *source, size_t n) {
    char *d = to;
    const char *s = source;
    while (n--) *d++ = *s++;
}

int main(void) {
    int to[2];
    copy(to, from, sizeof to);
    printf("%d %d\n", to[0], to[1]);
}
