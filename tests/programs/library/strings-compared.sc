#include <stdio.h>
#include <string.h>
input private char a[5], b[4];
input private unsigned char n;

static int sign(int x) { return (x > 0) - (x < 0); }

int main(void) {
    printf("%d %d %d\n", sign(strcmp(a, b)), sign(strcmp(a, "abz")), !strcmp(b, "AB"));
    printf("%d %d %d\n", sign(strncmp(a, "abz", n)), sign(strncmp(a, "abz", 3)), sign(strcmp("a", a)));
    printf("%d %d\n", sign(strcasecmp(a, b)), sign(strncasecmp(a, b, n)));
    printf("%d %d\n", (int)strnlen(a, n), (int)strnlen(b, 9));
}
