// An equality and a multiplexer a pair, and one call for "not found".
// g-calls: 25
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[8], values[8], query;

int main(void) {
    int found = -1;
    for (int i = 0; i < 8; i++) {
        if (keys[i] == query) {
            found = values[i];
            break;
        }
    }
    printf("%d\n", found);
    return 0;
}
