// flags: --strict
#include <secure.h>
#include <stdio.h>

input private uint64_t squares[];
input private int16_t small;

int main(void) {
    for (size_t i = 0; i < countof(squares); i++) printf("%ld\n", secure_isqrt(squares[i]));
    printf("%d %d\n", secure_isqrt(small), secure_isqrt(small) - 20 < 0);
    return 0;
}
