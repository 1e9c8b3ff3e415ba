// A comparison that no pass changes is made once, before the loop.
// g-calls: 1
// needs: place-computations
#include <stdio.h>

input private int a, b;
input open int passes;

int main(void) {
    for (int i = 0; i < passes; i++) printf("%d\n", (a > b) + i);
}
