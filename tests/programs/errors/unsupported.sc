#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    int order = atoi("12");         // error: unsupported
    int noise = rand();             // error: unsupported
    int wide = u'x';                // error: unsupported
    fprintf(order, "done\n");       // error: unsupported
    int nested(void) { return 1; }  // error: unsupported
    return 0;
}
