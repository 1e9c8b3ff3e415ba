#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// The header stays open beside a private tail.
// g-calls: 0
input private int x;

struct list { int length; long *items; };
struct text { short length; char letters[]; };

int main(void) {
    const size_t size = sizeof(struct list) + 3 * sizeof(long);
    struct list *list = malloc(size);
    list->length = 3;
    list->items = (long *)((char *)list + sizeof *list);
    for (int i = 0; i < list->length; i++) list->items[i] = (long)x * i;
    struct text *text = malloc(sizeof *text + 3);
    for (text->length = 0; text->length < 2; text->length++) text->letters[text->length] = 'a';
    text->letters[2] = 0;
    printf("%ld %s\n", list->items[2], text->letters);
    free(list);
    free(text);
}
