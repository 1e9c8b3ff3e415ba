// flags: --strict
#include <secure.h>
#include <stdio.h>

input private int16_t any_length[];
input private uint64_t wide[3];

int main(void) {
    SECURE_SORT(any_length, countof(any_length));
    for (size_t i = 0; i < countof(any_length); i++)
        printf(" %d", any_length[i]);
    SECURE_SORT(wide, 3);
    printf("\n%lu %lu %lu\n", wide[0], wide[1], wide[2]);
    return 0;
}
