// The block has a new owner by then, and the pointer leads into its middle.
#include <stdlib.h>
struct pair { int first, second; };
int main(void) {
    int *stale = NULL;
    for (int i = 0; i < 2; i++) {
        struct pair *pair = malloc(sizeof *pair);
        if (stale) *stale = 1;  // fault
        stale = &pair->second;
        free(pair);
    }
}
