// Takeuchi's function, with its outer call as a loop. Depth 2 is enough for arguments in 0..3.
#include <stdint.h>
#include <stdio.h>

input private int8_t triples[64][3];

static int tak(int x, int y, int z, int depth) {
    while (depth > 0 && x > y) {
        depth--;
        int old_x = x, old_y = y;
        x = tak(x - 1, y, z, depth);
        y = tak(y - 1, z, old_x, depth);
        z = tak(z - 1, old_x, old_y, depth);
    }
    return z;
}

int main(void) {
    for (int i = 0; i < 64; i++)
        printf("%d\n", tak(triples[i][0], triples[i][1], triples[i][2], 2));
    return 0;
}
