// Retrieval in which only the values are private, with a branch on the open keys.
#include <stdint.h>
#include <stdio.h>

input open int16_t keys[];
input private int16_t values[];
input open int16_t query;

int main(void) {
    int found = 0;
    for (size_t i = 0; i < countof(keys); i++)
        if (keys[i] == query) found += values[i];
    printf("%d\n", found);
    return 0;
}
