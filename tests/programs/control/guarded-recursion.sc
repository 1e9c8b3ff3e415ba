#include <stdio.h>

input private int n[3];
input private int sorted[4];

int visits;

static int fibonacci(int k, int depth) {
    visits++;
    if (k < 2 || depth == 0) return k;
    return fibonacci(k - 1, depth - 1) + fibonacci(k - 2, depth - 1);
}

static int is_odd(int k, int depth);

static int is_even(int k, int depth) {
    if (k == 0) return 1;
    return depth > 0 && is_odd(k - 1, depth - 1);
}

static int is_odd(int k, int depth) { return k != 0 && is_even(k - 1, depth); }

static int search(int key, int low, int high) {
    if (low >= high) return -1;
    int middle = (low + high) / 2;
    if (sorted[middle] == key) return middle;
    return key < sorted[middle] ? search(key, low, middle) : search(key, middle + 1, high);
}

// The callee writes a local of an outer call of the same function.
static void count_down(int k, int depth, int *outer) {
    int mine = 1;
    if (depth > 0 && k > 0) count_down(k - 1, depth - 1, &mine);
    *outer += 2 * mine;
}

int main(void) {
    for (int i = 0; i < 3; i++) {
        int total = 0;
        count_down(n[i], 4, &total);
        int f = fibonacci(n[i], 5);
        printf("%d %d %d %d %d\n", f, visits, is_even(n[i], 4), search(n[i], 0, 4), total);
    }
    return 0;
}
