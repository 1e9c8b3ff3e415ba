#include "../data.h"

typedef struct { T cost, weight; int id; } Item;

static Item cheaper(Item x, Item y) { return y.cost < x.cost ? y : x; }

int main(void) {
    Item best = {a[0], b[0], 0};
    for (size_t i = 1; i < N; i++) {
        Item next = {a[i], b[i], i};
        best = cheaper(best, next);
    }
    printf("%d %d %d\n", best.cost, best.weight, best.id);
}
