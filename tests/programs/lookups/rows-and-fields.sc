// A row, a column, two fields and two private indices.
// g-calls: 147
// needs: split-lookups
#include <stdint.h>
#include <stdio.h>

input private uint8_t i, j, k, l;
input open uint8_t row;

static struct {
    int16_t price;
    uint32_t stock;
} items[256];
static int wide[2][256], tall[256][2];

int main(void) {
    for (int n = 0; n < 256; n++) {
        items[n].price = n * n % 97 - 40;
        items[n].stock = 4000000000u - n * n;
        wide[0][n] = tall[n][1] = n * 37 % 101;
        wide[1][n] = tall[n][0] = -n * n;
    }
    printf("%d %u\n", items[i].price, items[i].stock);
    printf("%d %d %d\n", wide[row][j], tall[k][row], tall[l][i > 9]);
    return 0;
}
