// A value in memory must be reduced to its type, but not if nothing reads it there.
// g-calls: 0
// needs: remove-dead-stores
#include <stdint.h>
#include <stdio.h>

input private uint8_t list[];

int history[8];

int main(void) {
    for (size_t i = 0; i < countof(list); i++) {
        history[i] = list[i] / 3;
        printf("%d\n", list[i]);
    }
}
