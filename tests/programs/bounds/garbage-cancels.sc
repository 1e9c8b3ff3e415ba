// The switched-off arm overflows far past any key, and the result is still exact.
// bounds: none
#include <stdint.h>
#include <stdio.h>

input private int x;
input open int passes;

int main(void) {
    int result = 7;
    if (x == 0) {
        int grown = x;
        for (int i = 0; i < passes; i++) grown = 3 * grown;
        result = grown > 0 ? grown : 1;
    }
    printf("%d\n", result);
}
