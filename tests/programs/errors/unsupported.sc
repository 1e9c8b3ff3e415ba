#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    int order = atoi("12");         // error: unsupported
    int noise = rand();             // error: unsupported
    int wide = L'x';                // error: unsupported
    int block = ({ order + 1; });   // error: unsupported
    fprintf(stderr, "done\n");      // error: unsupported
    int nested(void) { return 1; }  // error: unsupported
    return 0;
}
