#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int i;
input private uint8_t j;
input private uint8_t data[];
input private int grid[][2];

struct item { int weight; int parts[2]; };

static int element(const int *cells, int k) { return cells[k]; }

int main(void) {
    struct item items[3] = {{1, {2, 3}}, {4, {5, 6}}, {7, {8, 9}}};
    struct item picked = items[i];
    items[j] = picked;
    items[i].parts[j] -= 20;
    printf("%d %d %d %d\n", picked.weight, items[1].parts[0], items[2].parts[1], items[j].weight);

    uint8_t counts[4] = {0, 0, 0, 255};
    bool seen[5] = {false};
    for (size_t k = 0; k < countof(data); k++) {
        counts[data[k]]++;
        if (data[k] != 1) seen[data[k]] = true;
    }
    counts[j] = counts[j] + counts[i];
    int before = counts[i]--;
    printf("%d %d %d %d %d\n", counts[0], counts[1], counts[2], counts[3], before);
    printf("%d %d %d\n", seen[i], seen[j], seen[4]);

    int line[5] = {10, 20, 30, 40, 50};
    const int *middle = line + 2;
    printf("%d %d %d\n", element(line + 1, i), middle[-i], data[data[i]]);
    printf("%d %d %d\n", grid[i][j], grid[1][j], grid[i][0]);
    return 0;
}
