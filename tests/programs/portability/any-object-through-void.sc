#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

input private int16_t key[3];

struct state {
    uint32_t words[2];
    int used;
    const char *name;
};

static void wipeByIndex(void *secret, size_t size) {
    volatile uint8_t *bytes = (uint8_t *)secret;
    for (size_t i = 0; i < size; i++) bytes[i] = 0;
}

static void wipeByPointer(void *secret, size_t size) {
    if (!secret) return;
    volatile unsigned char *bytes = secret;
    while (size--) *bytes++ = 0;
}

static void fillOnes(void *object, int size) {
    char *bytes;
    bytes = object;
    for (; size > 0; --size, ++bytes) *bytes = 1;
}

static void wipeInPlace(void *secret, unsigned size) {
    unsigned i = 0;
    while (i < size) ((char *)secret)[i++] = 0;
}

static void wipeIndirectly(void *secret, size_t size) {
    static void *(*const volatile set)(void *, int, size_t) = memset;
    set(secret, 0, size);
}

static void *duplicate(const void *object, size_t size) {
    void *copy = malloc(size);
    memcpy(copy, object, size);
    return copy;
}

static void move(void *to, const void *from, size_t size) { memmove(to, from, size); }
static int same(const void *a, const void *b, size_t size) { return !memcmp(a, b, size); }
static int less(const void *a, const void *b, size_t size) { return memcmp(a, b, size) < 0; }

int main(void) {
    struct state state = {{key[0], key[1]}, 1, "a"}, other = state;
    wipeByIndex(&state, sizeof state);
    open int used = state.used;
    printf("%u %d %d\n", state.words[1], used, state.name == NULL);
    move(&state, &other, sizeof state);
    printf("%u %s\n", state.words[1], state.name);

    int16_t *copy = duplicate(key, sizeof key);
    printf("%d", same(copy, key, sizeof key));
    move(copy + 1, copy, 2 * sizeof *copy);
    printf(" %d %d %d\n", same(copy, key, sizeof key), less(copy, key, sizeof key), copy[2]);
    if (key[0] > 0) wipeByPointer(copy, sizeof *copy);
    if (key[0] < 0) wipeIndirectly(copy + 1, sizeof *copy);
    wipeByPointer(NULL, 4);
    printf("%d %d\n", copy[0], copy[1]);

    long rows[2][2] = {{1, 2}, {key[2], 4}};
    char text[4] = "abc";
    fillOnes(rows[0], sizeof rows[0]);
    fillOnes(text, -1);
    wipeInPlace(&rows[1][key[1] & 1], sizeof(long));
    wipeIndirectly(text + 2, 1);
    printf("%lx %ld %ld %s\n", rows[0][1], rows[1][0], rows[1][1], text);
    return 0;
}
