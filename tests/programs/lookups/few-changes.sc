// A scan pays only where neighbours differ, so this one is left alone.
// g-calls: 10
#include <stdint.h>
#include <stdio.h>

input private uint8_t c;

static const uint8_t is_vowel[256] = {['a'] = 1, ['e'] = 1, ['i'] = 1, ['o'] = 1, ['u'] = 1};

int main(void) {
    printf("%d\n", is_vowel[c]);
    return 0;
}
