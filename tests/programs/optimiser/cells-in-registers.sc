// As a value of its own, each cell of an array has its own range, and the narrow one is cheap.
// g-calls: 4
// needs: promote-cells
#include <stdint.h>
#include <stdio.h>

input private uint8_t list[];

int main(void) {
    int state[2] = {0};
    for (size_t i = 0; i < countof(list); i++) {
        state[0] += list[i];
        state[1] = list[i] > 150;
    }
    printf("%d\n", state[0] * state[1]);
}
