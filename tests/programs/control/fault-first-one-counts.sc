// The private fault comes first, though the open one stops the run.
#include <assert.h>
#include <stdio.h>

input private int n;
input open int zero;

int main(void) {
    for (int i = 0; i < 6; i++) {
        if (i == n) break;
        assert(i < 4);
    }
    assert(n != 4); // fault
    printf("%d\n", n / zero);
    return 0;
}
