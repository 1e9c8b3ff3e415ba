#include <stdlib.h>
input private int x;
int main(void) {
    int *p = malloc(sizeof(int));
    if (x) free(p);
    *p = 1;  // fault
}
