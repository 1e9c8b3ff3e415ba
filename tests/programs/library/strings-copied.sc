#include <memory.h>
#include <stdio.h>
input private char a[4];
input private unsigned char n;

int main(void) {
    char to[9] = "........", padded[6] = "#####";
    puts(strcpy(to, a));
    putchar(to[3]);
    puts(strncat(strcat(to, "-"), "xyzzy", n));
    strncpy(padded, a, n + 1);
    printf("%s %d %c\n", padded, padded[3], padded[4]);
    short v[5] = {1, 2, 3, 4, 5};
    memmove(v + 1, v, n * sizeof *v);
    memmove(v, v + 2, 2 * sizeof *v);
    memmove(v + n, v + 2, 2 * sizeof *v);
    printf("%d %d %d %d %d\n", v[0], v[1], v[2], v[3], v[4]);
}
