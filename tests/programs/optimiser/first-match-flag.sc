// Three calls a pair, and one for the flag at the end.
// g-calls: 13
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[4];
input private int16_t values[4];
input private int16_t query;

int main(void) {
    int result = 0, found = 0;
    for (int i = 0; i < 4; i++)
        if (!found && keys[i] == query) {
            result = values[i];
            found = 1;
        }
    printf("%d %d\n", found, result);
}
