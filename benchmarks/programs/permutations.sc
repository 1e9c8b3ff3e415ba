// Prints every order of four values.
#include <stdint.h>
#include <stdio.h>

#define N 4

input private int16_t values[N];

static void swap(int16_t *a, int16_t *b) {
    int16_t t = *a;
    *a = *b;
    *b = t;
}

static void permute(int16_t *a, int from) {
    if (from == N - 1) {
        printf("%d %d %d %d\n", a[0], a[1], a[2], a[3]);
        return;
    }
    for (int i = from; i < N; i++) {
        swap(&a[from], &a[i]);
        permute(a, from + 1);
        swap(&a[from], &a[i]);
    }
}

int main(void) {
    int16_t a[N];
    for (int i = 0; i < N; i++)
        a[i] = values[i];
    permute(a, 0);
    return 0;
}
