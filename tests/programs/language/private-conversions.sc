// Conversions wrap on private values as they do on open ones.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private int16_t sample;
input private uint8_t level;
input private bool flag;

static uint8_t low_byte(uint8_t value) { return value; }
static int8_t as_signed(int value) { return value; }

int main(void) {
    printf("%d %d %d\n", (int8_t)sample, (uint16_t)sample, (bool)sample);
    printf("%u %lu %ld\n", (unsigned)sample, (unsigned long)sample, (long)sample);
    printf("%d %d\n", low_byte(sample), as_signed(level));
    printf("%d %d\n", sample < level, sample < (unsigned)level);

    uint8_t counter = level;
    counter += 100;
    bool toggled = flag;
    toggled += 2;
    printf("%d %d %d\n", counter, toggled, flag + flag);
    return 0;
}
