// flags: --strict
#include <secure.h>
#include <stdio.h>

input private int16_t values[];
input private uint64_t wide[5];

int main(void) {
    for (size_t n = 0; n <= countof(values); n++) {
        int16_t best[3] = {0};
        int at[3] = {0};
        SECURE_LARGEST(values, n, 3, best, at);
        for (int i = 0; i < 3; i++) printf(" %d@%d", best[i], at[i]);
        printf("\n");
    }
    uint64_t top[4];
    size_t places[4];
    SECURE_LARGEST(wide, 5, 4, top, places);
    for (int i = 0; i < 4; i++) printf(" %lu@%zu", top[i], places[i]);
    printf("\n");
    return 0;
}
