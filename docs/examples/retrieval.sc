// Private information retrieval: the host looks up a key, and sees neither it nor the table.
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[];
input private int16_t values[];
input private int16_t query;

int main(void) {
    int found = 0;
    for (size_t i = 0; i < countof(keys); i++)
        if (keys[i] == query)
            found = values[i];
    printf("%d\n", found);
    return 0;
}
