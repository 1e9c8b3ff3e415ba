// Every conversion, flag and length, on open and on private values.
#include <stdint.h>
#include <stdio.h>

input private int number;
input private char word[6];

static void show(int n, const char *s) {
    printf("%d %i %u %x %X %o %c 100%%\n", n, n, n, n, n, n, s[0]);
    printf("[%6d] [%-6d] [%06d] [%+d] [% d] [%.5d] [%+8.4d]\n", n, n, n, -n, -n, n, -n);
    printf("[%#x] [%#X] [%#o] [%#08x] [%.0d] [%#x]\n", -n, -n, -n, -n, n - n, n - n);
    printf("%hhd %hhu %hd %hu %ld %llx\n", n, n, n, n, (long)n, (unsigned long long)n);
    printf("%zu %jd %td\n", (size_t)n, (intmax_t)n, (long)n);
    printf("[%s] [%8s] [%-8s] [%.2s] [%3c] [%-3c]\n", s, s, s, s, s[1], s[1]);
    printf("[%*d] [%*d] [%.*d] [%*.*s]\n", 6, n, -6, n, 5, n, 5, 3, s);
}

int main(void) {
    show(-300, "open");
    show(number, word);
    return 0;
}
