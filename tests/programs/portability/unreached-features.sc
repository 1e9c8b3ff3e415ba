// What secure C leaves out does no harm where the program cannot reach it.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

int printf(const char *format, ...);
int puts(const char *);
int elsewhere(int);

input private int x;

typedef double real;
typedef union { int whole; char bytes[4]; } word;
typedef struct point point;
struct point { real x, y; };
struct flags { unsigned ready : 1, : 3; };
struct __attribute__((__packed__)) header { char kind; int length; };
struct packet { int length; char payload[]; };
static const real kHalf = 0.5;
point origin;
FILE *log_file;
jmp_buf escape;

static inline real as_real(int fixed) { return fixed / 256.0 * kHalf * M_PI; }
static inline int rounded(int fixed) { return (int)floor(as_real(fixed)); }
static inline int by_way_of(int fixed) { return rounded(fixed) + (int)floor(origin.x); }
static inline int linked_later(void) { return elsewhere(1); }
static int (*const unused_table[])(int) = {by_way_of};

int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total;
}

int extensions(FILE *file, word w, int a) {
    __typeof__(a) b = ({ a + 1; }) ?: 2;
    unsigned __int128 wide = (unsigned __int128)a << 64;
    __asm__ volatile("" : "+r"(b) : : "memory");
    void *place = &&again;
    time_t now = time(NULL);
again:
    fprintf(file, "%f %p %zu\n", 1e3, place, offsetof(struct packet, length));
    if (b++ < 0) goto *place;
    return _Generic(a, int: 1, default: 0) + w.bytes[0] + *(char *)&a + (int)wide + L'x' + now;
}

int two_entrances(int n) {
    if (n) goto second;
first:
    n--;
second:
    if (n > 0) goto first;
    return n;
}

static int doubled(int value) { return 2 * value; }

int main(void) {
    int (*step)(int) = doubled;
    printf("%d\n", step(x));
    puts("done");
    return 0;
}
