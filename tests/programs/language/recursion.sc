#include <stdbool.h>
#include <stdio.h>

input open int depth;
input private short list[5];

static bool is_odd(unsigned n);
static bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
static bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct extremes { short least, most; };

static struct extremes extremes_of(const short *first, int length) {
    if (length == 1) return (struct extremes){*first, *first};
    struct extremes a = extremes_of(first, length / 2);
    struct extremes b = extremes_of(first + length / 2, length - length / 2);
    if (b.least < a.least) a.least = b.least;
    if (b.most > a.most) a.most = b.most;
    return a;
}

// Each call has an array of its own, which the next one reads.
static void pascal(const int *above, int row) {
    int line[8] = {1};
    for (int i = 1; i <= row; i++) line[i] = above[i - 1] + above[i];
    if (row < depth) pascal(line, row + 1);
    printf("%d ", line[row / 2]);
}

int main(void) {
    pascal(0, 0);
    struct extremes found = extremes_of(list, 5);
    printf("\n%d %d %d %d\n", is_even(depth), fibonacci(depth), found.least, found.most);
    return 0;
}
