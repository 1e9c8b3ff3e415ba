// flags: --strict
#include <secure.h>
#include <stdio.h>

input private int16_t a[5];
input private int16_t b[5];
input private uint64_t wide[2];
input open int16_t limit;

int main(void) {
    for (int i = 0; i < 5; i++)
        printf("%d %d %d %d %d\n", SECURE_MIN(a[i], b[i]), SECURE_MAX(a[i], b[i]),
               SECURE_CLAMP(a[i], -limit, limit), SECURE_SELECT(a[i], b[i], 9), G(a[i], b[i]));
    printf("%lu %lu\n", SECURE_MIN(wide[0], wide[1]), SECURE_MAX(wide[0], wide[1]));
    return 0;
}
