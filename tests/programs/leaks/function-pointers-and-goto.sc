#include <stdio.h>

input private int secret;

static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
static void show(long x) { printf("%ld\n", x); }  // error: leak-branch

void chosen(void) {
    int (*step)(int) = up;
    if (secret) step = down;  // error: leak-address
    step(1);
}

void indexed(void) {
    int (*steps[2])(int) = {up, down};
    steps[secret](1);  // error: leak-address
}

void promised(void) {
    int (*step)(open int) = up;
    step(secret);  // error: leak-assign
}

void through_void(void) {
    int held = secret;
    void *erased = &held;
    open int *back = erased;  // error: leak-assign
}

void skipped(void) {
    if (secret) goto end;
    puts("zero");  // error: leak-branch
end:
    puts("always");
}

void repeated(void) {
    int rest = secret;
again:
    rest /= 2;
    if (rest) goto again;  // error: leak-loop
}

int main(void) {
    void (*output)(long) = show;
    if (secret) output(1);
    return 0;
}
