#include <stdio.h>

// The option lets nothing else depend on a private condition.
// flags: --private-output
input private int secret;
open int shown;

int main(void) {
    if (secret) puts("set"), shown = 1;  // error: leak-branch
    printf("%*d\n", secret, 1);  // error: leak-assign
    for (int i = 0; i < secret; i++) puts("again");  // error: leak-loop
}
