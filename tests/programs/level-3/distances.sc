// Products may pass through calls and memory, and be weighted by open inputs.
// -O3: protection = encryption
// -O3: products = 6
#include <stdint.h>
#include <stdio.h>

input private uint8_t points[][3], query[3];
input open int8_t weights[3];

static int square(int x) {
    return x * x;
}

int main(void) {
    int distance[4] = {0};
    for (size_t p = 0; p < countof(points); p++)
        for (int d = 0; d < 3; d++) distance[p] += square(points[p][d] - query[d]) * weights[d];
    for (size_t p = 0; p < countof(points); p++) printf("%d\n", distance[p]);
}
