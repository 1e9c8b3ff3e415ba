// All the reads of a row are one private shift of it, with a table of rows or with one.
// g-calls: 856
// needs: shift-rows
#include <stdio.h>

#ifndef CAPACITY
#define CAPACITY 47
#define ITEMS 2
#endif

input private int weight[ITEMS], worth[ITEMS];
int best[ITEMS + 1][CAPACITY + 1];

static int larger(int a, int b) { return a > b ? a : b; }

int main(void) {
#ifndef IN_PLACE
    for (int i = 0; i < ITEMS; i++)
        for (int w = 0; w <= CAPACITY; w++) {
            best[i + 1][w] = best[i][w];
            if (weight[i] <= w && best[i][w - weight[i]] + worth[i] > best[i][w])
                best[i + 1][w] = best[i][w - weight[i]] + worth[i];
        }
#else
    int *row = best[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        for (int w = CAPACITY; w >= 0; w--)
            if (weight[i] <= w) row[w] = larger(row[w], row[w - weight[i]] + worth[i]);
#endif
    for (int w = CAPACITY; w >= 0; w -= 9) printf("%d ", best[ITEMS][w]);
}
