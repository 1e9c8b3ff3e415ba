// The size given to memcpy, memset and memcmp may be private.
#include <stdio.h>
#include <string.h>

int main(void) {
    private unsigned char n = 2;
    int from[4] = {1, 2, 3, 4}, to[4] = {0};
    char text[] = "secret";
    memcpy(to, from, n * sizeof from[0]);
    memset(text, '*', n);
    printf("%d %d %d %s\n", to[0], to[1], to[2], text);
    printf("%d %d\n", memcmp(text, "**xxxx", n) == 0, memcmp(text, "**xxxx", n + 1) < 0);
    return 0;
}
