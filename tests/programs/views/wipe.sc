#include <stdint.h>
#include <stdio.h>

input private uint16_t secret;

struct context {
    uint16_t key[2];
    int used;
    const char *name;
};

static void wipe(void *object, size_t size) {
    volatile char *p = object;
    while (size--) *p++ = 0;
    return;
}

int main(void) {
    struct context context = {{secret, secret + 1}, 2, "name"};
    for (int i = 0; i < context.used; i++) printf("%d\n", context.key[i]);
    wipe(&context, 3);
    printf("%d %d\n", context.key[0], context.key[1]);
    wipe(&context, sizeof context);
    open int used = context.used;
    printf("%d %d %d\n", context.key[1], used, context.name == NULL);
}
