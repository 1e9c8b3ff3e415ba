// Retrieval as the Cryptoleq paper writes it: the sum of the values whose key matches.
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[];
input private int16_t values[];
input private int16_t query;

int main(void) {
    int sum = 0;
    for (size_t i = 0; i < countof(keys); i++)
        if (keys[i] == query) sum += values[i];
    printf("%d\n", sum);
    return 0;
}
