// A private value meets each kind of open place, and each is reported once.
#include <stdio.h>
#include <stdlib.h>

input private int secret;

open int global;
open int table[4];

static int twice(open int n) { return 2 * n; }

static open int peek(int x) {
    return x + 1; // error: leak-assign
}

int main(void) {
    open int local = secret; // error: leak-assign
    global = secret * 2; // error: leak-assign
    global += secret; // error: leak-assign
    table[1] = secret; // error: leak-assign
    table[secret] = 1; // error: leak-assign
    int doubled = twice(secret); // error: leak-assign
    int cast = (open int)secret; // error: leak-assign
    open int chosen = secret > 0 ? 1 : 2; // error: leak-assign
    open int tested = local > 0 && secret > 0; // error: leak-assign
    // None of these is private, so none adds an error.
    for (int i = 0; i < local + global + doubled + cast + peek(secret) + chosen + tested; i++)
        printf("%d\n", table[i]);
    exit(secret); // error: leak-assign
}
