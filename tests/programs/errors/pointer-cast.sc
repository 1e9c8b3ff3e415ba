#include <string.h>

int main(void) {
    int word = 1;
    char bytes[4];
    char *first = (char *)&word;        // error: pointer-cast
    long address = (long)&word;         // error: pointer-cast
    int *device = (int *)4096;          // error: pointer-cast
    short *half = &word;                // error: pointer-cast
    memcpy(bytes, &word, sizeof word);  // error: pointer-cast
    short *twice = (void *)&word;        // error: pointer-cast
    void *next = (void *)bytes + 1;     // error: pointer-cast
    return 0;
}
