#include <stdint.h>
#include <stdio.h>

struct node { int value; struct node *next; };

static char arena[96] __attribute__((aligned(16)));
static void *top = arena;

static void *take(size_t size) {
    void *start = top;
    top = (char *)top + size;
    if ((uintptr_t)top % 8 != 0) top += 8 - ((uintptr_t)top & 7);
    return start;
}

int main(void) {
    struct node *list = NULL;
    for (int i = 1; i <= 3; i++) {
        char *letter = take(1);
        struct node *node = take(sizeof *node);
        *letter = 'a';
        *node = (struct node){i, list};
        list = node;
    }
    for (int *value; list != NULL; list = list->next) printf("%d\n", *(value = &list->value));
    printf("%d %c\n", (int)((char *)top - arena), arena[24]);
}
