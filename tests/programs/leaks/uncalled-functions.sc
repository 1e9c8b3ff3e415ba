// What is wrong for every caller is refused though nothing calls it; nothing else is.
#include <stdio.h>

input private int secret;

int rounds = 3;

void leaks(void) {
    if (secret) puts("yes"); // error: leak-branch
}

void counts(private int n) {
    while (n > 0) n--; // error: leak-loop
}

void depends_on_its_caller(int n, int *target) {
    while (n-- > 0) printf("%d\n", *target);
}

void would_spoil_rounds(void) { rounds = secret; }

int main(void) {
    for (int i = 0; i < rounds; i++) printf("%d\n", i);
    return 0;
}
