#include <assert.h>
#include <secure.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

input private short readings[3];
input open int offset;

struct entry { char key; long value; };

static int sign(int order) { return (order > 0) - (order < 0); }

static void finish(void) {
    puts("done");
    exit(EXIT_SUCCESS);
}

int main(void) {
    printf("%d %ld %lld\n", abs(readings[0]), labs(offset * 3000000000L), llabs(readings[1]));
    printf("%d %d\n", G(readings[0], 5), G(readings[1], offset));

    short copy[3];
    memcpy(copy, readings, sizeof copy);
    assert(memcmp(copy, readings, sizeof copy) == 0);
    memset(copy + 1, 0xff, sizeof(short));
    printf("%d %d %d %d\n", copy[0], copy[1], copy[2], !memcmp(copy, readings, sizeof copy));

    // memcmp orders by bytes, the lowest first.
    int small[] = {0x0102}, large[] = {0x0201};
    printf("%d %d\n", sign(memcmp(small, large, sizeof small)), sign(memcmp("abc", "abd", 3)));

    struct entry table[2], one = {'k', readings[2]};
    memset(table, 1, sizeof table);
    memcpy(&table[1], &one, sizeof one);
    printf("%d %lx %c %ld\n", table[0].key, table[0].value, table[1].key, table[1].value);
    assert(offset < 0 && "the offset is negative");
    finish();
    return EXIT_FAILURE;
}
