// Callees under private conditions write globals, callers' locals and structs, and return pointers.
#include <stdio.h>

input private int v[4];

struct range { int low, high; };
struct stack { int *cells; int size; };

static int swaps;

static void swap(int *a, int *b) {
    int t = *a;
    *a = *b;
    *b = t;
    swaps++;
}

static int *at(int *cells, int i) { return cells + i; }

static void push(struct stack *s, int value) { s->cells[s->size++] = value; }

static struct range widen(struct range r, int x) {
    if (x < r.low) {
        struct range wider = {x, r.high};
        return wider;
    }
    if (x > r.high) r.high = x;
    return r;
}

int main(void) {
    int a[4], kept[4] = {0};
    struct stack s = {kept, 0};
    struct range r = {4, 4};
    for (int i = 0; i < 4; i++) {
        a[i] = v[i];
        if (v[i] != 2) push(&s, v[i]);
        if (v[i] != 8) r = widen(r, v[i]);
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3 - i; j++)
            if (a[j] > a[j + 1]) swap(at(a, j), &a[j + 1]);
    printf("%d %d %d %d after %d\n", a[0], a[1], a[2], a[3], swaps);
    printf("%d: %d %d %d; %d..%d\n", s.size, kept[0], kept[1], kept[2], r.low, r.high);
    return 0;
}
