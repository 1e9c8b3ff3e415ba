// A sum that wrapped late is reduced when, at last, it is compared.
// g-calls: 94
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int16_t list[];

int main(void) {
    int16_t sum = 0;
    uint16_t a = 1, b = 1;
    for (size_t i = 0; i < countof(list); i++) {
        sum += list[i];
        uint16_t next = a + b + list[i];
        a = b;
        b = next;
    }
    printf("%d %d %d\n", sum < 0, sum / 7, b);
}
