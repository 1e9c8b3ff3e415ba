#include <string.h>

void clear(void *memory);  // error: pointer-cast

int main(void) {
    int word = 1;
    char bytes[4];
    char *first = (char *)&word;        // error: pointer-cast
    long address = (long)&word;         // error: pointer-cast
    int *device = (int *)4096;          // error: pointer-cast
    short *half = &word;                // error: pointer-cast
    memcpy(bytes, &word, sizeof word);  // error: pointer-cast
    return 0;
}
