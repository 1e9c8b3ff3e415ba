// Private information retrieval: the host learns neither the query nor the answer.
#include <stdint.h>
#include <stdio.h>

#ifndef WORD
#define WORD int16_t
#endif

input private WORD keys[];
input private WORD values[];
input private WORD query;

int main(void) {
    WORD found = 0;
    for (size_t i = 0; i < countof(keys); i++)
        if (keys[i] == query) found = values[i];
    printf("%ld\n", (long)found);
    return 0;
}
