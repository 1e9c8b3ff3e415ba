#include <stdio.h>
#include <stdlib.h>

input private int secret;
input open int mode;

static void say(int n) {
    printf("%d\n", n); // error: leak-branch
}

static void relay(int n) { say(n + 1); }

int main(void) {
    say(secret);
    if (secret > 0) relay(1);
    if (secret > 1) relay(2);
    if (secret > 2) puts("big"); // error: leak-branch
    if (mode || secret) putchar('x'); // error: leak-branch
    if (secret > 3) exit(1); // error: leak-branch
    for (int i = 0; i < 4; i++) {
        printf("%d\n", i); // error: leak-branch
        if (i == secret) break;
    }
    for (int i = 0; i < 4; i++) {
        printf("%d\n", i);
        if (i == secret) continue;
    }
    puts("done");
    return 0;
}
