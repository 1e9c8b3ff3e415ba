// Each loop has an open way out, but if the first pass does not take it, no pass will.
#include <stdio.h>

input private int k;
input open int stop;

static int behind_an_inner_loop(const int *weights) {
    int rest = k, n = 0;
    while (rest > 0) {  // error: leak-loop
        for (int i = 0; i < 2; i++)
            if (weights[i] < 0) return -1;
        rest /= 10;
        n++;
    }
    return n;
}

static int beside_a_test_that_changes(void) {
    int rest = k;
    for (int i = 0; rest > 0; i++) {  // error: leak-loop
        if (i & 1) rest--;
        if (stop) break;
        rest /= 10;
    }
    return rest;
}

static int in_locals(void) {
    int outer[2] = {stop, 1}, rest = k;
    for (int i = 0; rest > 0; i++) {  // error: leak-loop
        int inner[2] = {stop, 2}, sum = 0;
        for (int j = 0; j < 2; j++) sum += inner[j] + outer[j];
        if (sum < 0) break;
        rest /= 10;
    }
    return rest;
}

int main(void) {
    int weights[2] = {1, 2};
    printf("%d %d %d\n", behind_an_inner_loop(weights), beside_a_test_that_changes(), in_locals());
}
