// These terms add up exactly, so their order does not show.
// -O3: round_trips <= 110
// needs: add-as-trees
#include <stdio.h>

input private short terms[16];

int main(void) {
    float sum = 0;
    for (int i = 0; i < 16; i++) sum += terms[i];
    printf("%d\n", (int)sum);
    return 0;
}
