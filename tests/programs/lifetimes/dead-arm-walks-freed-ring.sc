// The freed node is used again, in a ring. An arm that is not taken must not follow that for ever.
#include <stdio.h>
#include <stdlib.h>

input private int k;

struct node { struct node *next; };

int main(void) {
    struct node *first = NULL;
    int length = 0;
    for (int i = 0; i < 2; i++) {
        struct node *node = malloc(sizeof *node);
        node->next = i == 0 ? NULL : node;
        if (i == 0) first = node;
        if (k > 1 - i)
            for (struct node *at = first; at; at = at->next) length++;
        free(node);
    }
    printf("%d\n", length);
}
