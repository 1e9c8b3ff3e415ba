// Each of these locals could dangle, and none is used too late.
#include <stdio.h>

input private int k;

struct frame { struct frame *parent; int value; };
static const int *shared;

static int total(const struct frame *frame) { return frame ? frame->value + total(frame->parent) : 0; }
static void link(struct frame *frame, struct frame *parent) { frame->parent = parent; }

static int descend(struct frame *parent, int depth) {
    struct frame own = {NULL, k + depth};
    link(&own, parent);
    return depth > 0 ? descend(&own, depth - 1) + own.value : total(&own);
}

static int peek(void) { return *shared; }

static int search(void) {
    for (int i = 0; i < 4; i++) {
        int square = i * i;
        shared = &square;
        if (i == 0) continue;
        switch (i) {
            case 1: break;
            default:
                if (peek() > k) return peek();
        }
    }
    return -1;
}

int main(void) { printf("%d %d\n", descend(NULL, 3), search()); }
