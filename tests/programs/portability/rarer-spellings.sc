#include <iso646.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdnoreturn.h>
#include <sys/types.h>
#include <unistd.h>
#ident "spellings"

#define EMPTY
#define SUM(first, ...) (first __VA_OPT__(+ (__VA_ARGS__)))
#define JOIN(a, ...) a##__VA_OPT__(0)##1
#define HAS_SUM defined(SUM) && defined EMPTY

enum later;
static int apply(int(int), int[*]);
enum later { FIRST, SECOND };

static int apply(int step(int), int *list) { return step(list<:1:>); }
static int next(int x) <% return x + 1; %>

int main(void) {
#if HAS_SUM && defined __has_include && __has_include(<stdio.h>) && !__has_include("absent.h")
    ssize_t size = sizeof (int[]){1, 2, 3};
    printf("%d %d %d %d %d\n", SUM(1), SUM(1, 2), SUM(1, EMPTY), JOIN(2), JOIN(2, x));
    printf("%zd %zu %d\n", size, alignof(long), apply(next, (int[]){FIRST, SECOND}) xor not 0);
#endif
    return 0;
}
