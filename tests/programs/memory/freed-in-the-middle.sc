#include <stdlib.h>
int main(void) {
    char *p = malloc(2);
    free(p + 1);  // fault
}
