// g-budget: 48
#include <stdint.h>
#include <stdio.h>

input private int16_t keys[];
input private int16_t values[];
input private int16_t query;

int main(void) {
    int16_t answer = 0;
    for (unsigned i = 0; i < countof(keys); i++)
        answer += (keys[i] == query) * values[i];
    printf("%d\n", answer);
}
