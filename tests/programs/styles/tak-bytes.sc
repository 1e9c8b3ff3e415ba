// g-budget: 4000
#include <stdint.h>
#include <stdio.h>

input private int8_t triples[][3];

static int8_t tak(int8_t x, int8_t y, int8_t z, open int depth) {
    if (depth == 0 || y >= x) return z;
    return tak(tak(x - 1, y, z, depth - 1), tak(y - 1, z, x, depth - 1),
               tak(z - 1, x, y, depth - 1), depth - 1);
}

int main(void) {
    for (size_t i = 0; i < countof(triples); i++)
        printf("%d\n", tak(triples[i][0], triples[i][1], triples[i][2], 2));
}
