#include <stdio.h>

input private int word;

static int firstByte(const void *data) {
    const unsigned char *bytes = data;  // fault
    return bytes[0];
}

int main(void) {
    char text[2] = "a";
    int other = 5, result = firstByte(text);
    if (word > 0) result = firstByte(&other);
    printf("%d\n", result);
    return 0;
}
