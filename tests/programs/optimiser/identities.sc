// Once `mode[0]` is a value of its own, the branch is on a constant. Its arm goes, and with it the
// need to reduce the sum on each pass.
// g-calls: 0
// needs: clean-up
#include <stdint.h>
#include <stdio.h>

input private uint8_t list[];

int main(void) {
    int mode[2] = {3, 0};
    uint8_t total = 0;
    for (size_t i = 0; i < countof(list); i++) {
        total += list[i];
        if (mode[0] != 3) printf("%d\n", total > 100);
        mode[1]++;
    }
    printf("%d %d\n", total, mode[1]);
}
