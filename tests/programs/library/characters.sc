#include <ctype.h>
#include <stdio.h>
input private char text[8];

static void describe(int c) {
    printf("%d%d%d%d%d%d", !isalnum(c), !isalpha(c), !isblank(c), !iscntrl(c), !isdigit(c), !isgraph(c));
    printf("%d%d%d%d%d%d", !islower(c), !isprint(c), !ispunct(c), !isspace(c), !isupper(c), !isxdigit(c));
    printf(" %d %d\n", tolower(c), toupper(c));
}

int main(void) {
    for (int c = EOF; c < 130; c++) describe(c);
    for (int i = 0; i < 8; i++) describe((unsigned char)text[i]);
}
