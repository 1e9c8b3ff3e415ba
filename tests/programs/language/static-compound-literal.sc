// A static struct may start as a compound literal, also inside a list.
#include <stdio.h>

typedef struct { const char *name; int price; } Item;

static Item first = (Item){"tea", 3};
static Item rest[] = {(Item){.price = 5, .name = "jam"}, {"egg", 2}};

int main(void) {
    printf("%s %d %s %d %d\n", first.name, first.price, rest[0].name, rest[0].price, rest[1].price);
    return 0;
}
