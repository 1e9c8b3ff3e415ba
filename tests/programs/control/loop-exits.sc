// Each way out of a loop, taken first, last and never.
#include <stdio.h>

input private int list[6];
input private int key[4];

static int by_return(int k) {
    for (int i = 0; i < 6; i++)
        if (list[i] == k) return i;
    return -1;
}

static int by_test(int k) {
    int i = 0;
    while (i < 6 && list[i] != k) i++;
    return i;
}

static int by_do(int k) {
    int i = 0, sum = 0;
    do {
        if (list[i] == 9) continue;
        sum += list[i];
    } while (++i < 4 && sum < 3 * k);
    return sum;
}

static int by_open_break(int k) {
    int rest = k;
    for (int passes = 0;; passes++) {
        if (rest <= 1) return passes;
        if (passes == 2) break;
        rest /= 2;
    }
    return 100 + rest;
}

static int out_of_two(int k) {
    int tried = 0;
    for (int i = 0; i < 6; i++) {
        for (int j = i + 1; j < 6; j++) {
            if (list[j] == 0) break;
            if (list[i] + list[j] == 2 * k) return 10 * i + j;
            tried++;
        }
        if (tried > 5) break;
    }
    return -tried;
}

static int by_bound(int k) {
    int steps = 0;
    do bound(20) {
        k = k % 2 ? k + 1 : k / 2;
        if (k == 2) continue;
        steps++;
    } while (k != 1);
    return steps;
}

int main(void) {
    for (int i = 0; i < 4; i++) {
        int k = key[i];
        printf("%d %d %d ", by_return(k), by_test(k), by_do(k));
        printf("%d %d %d\n", by_open_break(k), out_of_two(k), by_bound(k));
    }
    return 0;
}
