#include <stdio.h>

input private int secret;

static int factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1); // error: leak-recursion
}

static int is_odd(int n);

static int is_even(int n) {
    if (n == 0) return 1;
    return is_odd(n - 1);
}

static int is_odd(int n) {
    if (n == 0) return 0;
    return is_even(n - 1); // error: leak-recursion
}

static int walk(int n, int depth) {
    int steps = 0;
    if (depth > 0) steps += walk(n, depth - 1);
    if (n > 0) steps += walk(n - 1, depth); // error: leak-recursion
    return steps + 1;
}

static int descend(int n, int depth) {
    if (depth == 0) return 0;
    return descend(n, n - 1); // error: leak-recursion
}

int main(void) {
    printf("%d %d\n", factorial(5), factorial(secret));
    printf("%d %d %d\n", is_even(secret), walk(secret, 2), descend(secret, 3));
    return 0;
}
