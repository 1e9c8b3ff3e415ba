// Retrieval in which only the values are private, as a sum of products.
#include <stdint.h>
#include <stdio.h>

input open int16_t keys[];
input private int16_t values[];
input open int16_t query;

int main(void) {
    int found = 0;
    for (size_t i = 0; i < countof(keys); i++)
        found += (keys[i] == query) * values[i];
    printf("%d\n", found);
    return 0;
}
