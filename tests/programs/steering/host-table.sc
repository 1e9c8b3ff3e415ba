// The host's table, read by a private key and at a private index.
#include <stdio.h>

input open short keys[], values[];
input private short query;
input private unsigned char place;

int main(void) {
    short found = 0;
    for (size_t i = 0; i < countof(keys); i++)
        if (keys[i] == query) found = values[i];
    printf("%d %d\n", found, values[place]);
}
