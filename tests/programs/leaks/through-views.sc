#include <stdint.h>
#include <stdio.h>
#include <string.h>

input private int secret;

int main(void) {
    union { int whole; char bytes[4]; } both = {secret};
    open char first = both.bytes[0];  // error: leak-assign
    int copy = secret;
    open char second = *(char *)&copy;  // error: leak-assign
    struct { unsigned flag : 1; } bits = {secret};
    if (bits.flag) puts("odd");  // error: leak-branch
    open short halves[2];
    memcpy(halves, &secret, 4);  // error: leak-assign
    struct { int count; open int shown; } pair = {0, 0};
    ((char *)&pair)[secret & 7] = 1;  // error: leak-assign
    if (secret) fprintf(stderr, "set\n");  // error: leak-branch
    return (uintptr_t)((char *)&copy + (secret & 3)) % 4;  // error: leak-assign
}
