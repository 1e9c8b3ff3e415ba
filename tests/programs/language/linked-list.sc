// A list with open links and private values, in a pool of nodes.
#include <stddef.h>
#include <stdio.h>

typedef struct node node_t;
struct node {
    int value;
    node_t *next;
};

input private short values[];

static node_t pool[8];
static node_t *spare = pool;

static void push(node_t **head, int value) {
    node_t *node = spare++;
    *node = (node_t){value, *head};
    *head = node;
}

static node_t *reverse(node_t *list) {
    node_t *done = NULL;
    while (list) {
        node_t *rest = list->next;
        list->next = done;
        done = list;
        list = rest;
    }
    return done;
}

int main(void) {
    node_t *head = NULL;
    for (size_t i = 0; i < countof(values); i++) push(&head, values[i]);
    for (const node_t *n = reverse(head); n != NULL; n = n->next)
        printf("%d%s", n->value, n->next ? " -> " : "\n");
    printf("%td\n", spare - pool);
    return 0;
}
