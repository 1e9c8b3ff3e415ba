// What follows the end of a string has no say, in any word of seven characters.
#include <stdio.h>
#include <string.h>
input private char a[16], b[16], c[9];
input private unsigned char n;

int main(void) {
    printf("%d %d %d\n", strcmp(a, b) == 0, 0 != strcmp(a, c), !strcmp("abcdefgh", a));
    printf("%d %d %d\n", !strncmp(a, c, n), !strncmp(a, c, n + 1), !strncmp(a, c, 0));
    printf("%d %d\n", !strcmp(c + n + 1, b + 8), !strcmp(c + n, "\x80 and more"));
}
