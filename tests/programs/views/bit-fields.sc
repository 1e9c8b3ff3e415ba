#include <stdint.h>
#include <stdio.h>
#include <string.h>

input private int8_t x;

struct flags {
    unsigned ready : 1;
    int level : 3;
    unsigned : 2;
    unsigned count : 9;
    unsigned : 0;
    _Bool last : 1;
};

static struct flags preset = {3, 5, 1000, 1};

int main(void) {
    struct flags f;
    memset(&f, 0, sizeof f);
    int stored = f.level = x;
    f.count = x;
    f.count += 500;
    printf("%d %u %d %zu\n", stored, f.count, f.ready - 1 < 0, sizeof f);
    printf("%u %d %u\n", preset.ready, preset.level, preset.count);
    ((uint8_t *)&f)[1] = 0x55;
    printf("%u %u\n", ((uint8_t *)&f)[0], f.count);
    union { uint32_t all[2]; struct flags fields; } both = {{0}};
    both.fields.level = x;
    both.fields.last = 1;
    printf("%u %u %d\n", both.all[0], both.all[1], both.fields.level);
}
