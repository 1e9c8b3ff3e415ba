// An equality that only chooses a value is never made as a bit: two calls on one sign test.
// g-calls: 2
// sign-tests: 1
// needs: fuse-zero-tests
#include <stdio.h>

input private int key, value;

int main(void) { printf("%d\n", key == 4 ? value : 0); }
