#include <stdio.h>
#include <stdlib.h>

int compare(const int *a, const int *b) { return *a - *b; }

int main(void) {
    int list[4];
    int *heap = alloca(4 * sizeof(int));   // error: dynamic-memory
    scanf("%d", &list[0]);                 // error: stream-input
    list[1] = getchar();                   // error: stream-input
    qsort(list, 4, sizeof(int), compare);
    free(heap);
    return 0;
}
