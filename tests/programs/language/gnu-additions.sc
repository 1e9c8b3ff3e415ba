#include <stdint.h>
#include <stdio.h>
#include <wchar.h>

input private uint64_t a, b;

#define LARGER(x, y) ({ long left = (x), right = (y); left > right ? left : right; })
#define KIND(x) _Generic((x), char: 1, long: 2, long long: 3, const char *: 4, default: 5)

static __int128 big = (__int128)1 << 100;

static int first_odd(int from) {
    for (;; from++) from = ({ if (from % 2) return from; from; });
}

int main(void) {
    unsigned __int128 product = (unsigned __int128)a * b;
    fprintf(stdout, "%lu %lu\n", (uint64_t)(product >> 64), (uint64_t)product);
    printf("%ld %zu\n", (long)(-big / 3 >> 70), sizeof big);
    printf("%ld %d\n", LARGER(a & 7, b & 7), first_odd(4));
    printf("%d%d%d%d%d\n", KIND((char)1), KIND(1L), KIND(1 + 1LL), KIND((const char *)""), KIND(""));
    const wchar_t text[] = L"é€";
    printf("%x %x %d", text[0], text[1], L'a');
    fputs("!", stdout), fputc('\n', stdout), fflush(stdout);
    fprintf(stderr, "done\n");
}
