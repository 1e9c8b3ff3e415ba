// g-budget: 800
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int16_t first[];
input private int16_t second[];

static bool contains(const int16_t *set, size_t size, int16_t wanted) {
    for (size_t i = 0; i < size; i++)
        if (set[i] == wanted) return true;
    return false;
}

int main(void) {
    for (size_t i = 0; i < countof(first); i++)
        printf("%d\n", contains(second, countof(second), first[i]) ? first[i] : 0);
}
