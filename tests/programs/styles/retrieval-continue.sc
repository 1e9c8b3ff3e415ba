// g-budget: 48
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[16];
input private int16_t values[16];
input private int16_t query;

int main(void) {
    int answer = -1;
    for (int i = 15; i >= 0; i--) {
        if (keys[i] != query) continue;
        answer = values[i];
    }
    printf("%d\n", answer);
}
