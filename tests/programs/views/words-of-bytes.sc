#include <stdint.h>
#include <stdio.h>
#include <string.h>

// A wider load is a weighted sum, which needs no oracle.
// g-calls: 0
input private uint8_t bytes[9];

static uint32_t load32(const void *source) {
    uint32_t word;
    memcpy(&word, source, sizeof word);
    return word;
}

int main(void) {
    const uint16_t *halves = (const uint16_t *)bytes;
    printf("%u %u %u\n", halves[1], load32(bytes + 4), load32(bytes + 5));
}
