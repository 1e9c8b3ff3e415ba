// A list, a growing array, a wrapper of malloc for two types, and a block in a private arm.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
input open int n;
input private short a[3];
input private unsigned char k;
struct node { int value; struct node *next; };

static void *allocate(size_t bytes) {
    void *block = malloc(bytes);
    if (!block) exit(1);
    return block;
}

static int doubled(int x) {
    int *scratch = calloc(n, sizeof *scratch);
    scratch[1] = x;
    int result = scratch[0] + 2 * scratch[1];
    if (x > 5) {
        free(scratch);
        return -result;
    }
    free(scratch);
    return result;
}

int main(void) {
    struct node *list = NULL;
    long *grown = NULL;
    for (int i = 0; i < n; i++) {
        struct node *node = allocate(sizeof *node);
        *node = (struct node){a[i], list};
        list = node;
        grown = realloc(grown, (i + 1) * sizeof(long));
        grown[i] = a[i] * 10;
    }
    while (list) {
        struct node *next = list->next;
        printf("%d ", list->value);
        free(list);
        list = next;
    }
    char *text = allocate(4), *copy = strdup(strcpy(text, "abc"));
    printf("%ld %s %d\n", grown[k], copy, k > 1 ? doubled(a[k]) : 0);
    printf("%d %d\n", malloc(n * -1ul) == NULL, calloc(1ul << 40, n * (1ul << 40)) == NULL);
    free(grown), free(text), free(copy), free(NULL);
}
