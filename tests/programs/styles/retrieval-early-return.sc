// g-budget: 48
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[16];
input private int16_t values[16];
input private int16_t query;

struct entry { int16_t key, value; };

static int16_t look_up(const struct entry *table, int size, int16_t key) {
    for (int i = 0; i < size; i++)
        if (table[i].key == key) return table[i].value;
    return 0;
}

int main(void) {
    struct entry table[16];
    for (int i = 0; i < 16; i++) {
        table[i].key = keys[i];
        table[i].value = values[i];
    }
    printf("%d\n", look_up(table, 16, query));
}
