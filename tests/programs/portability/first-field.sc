#include <stdint.h>
#include <stdio.h>

input private int size;

struct base { int kind; };
struct shape { struct base base; int area; };
struct digest { uint8_t bytes[4]; };

struct shape shapes[2] = {{{1}, 10}, {{2}, 20}}, single = {{3}, 30};
struct base *const head = (struct base *)&single;

static int kindOf(const struct shape *shape) {
    const struct base *base = (const struct base *)shape;
    return base ? base->kind : -1;
}

int main(void) {
    struct shape shape = {{size}, 5};
    struct digest digest = {{1, 2, size}};
    *(int *)&shape += 1;
    printf("%d %d %d\n", kindOf(&shape), kindOf(NULL), kindOf(&shapes[size > 3]));
    printf("%d %d\n", head->kind, ((char *)&digest)[2]);
    return 0;
}
