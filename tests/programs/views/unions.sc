#include <stdint.h>
#include <stdio.h>

input private int16_t x;
input private uint8_t k;

union word {
    uint16_t whole;
    int8_t bytes[2];
    struct { uint8_t low, high; };
};

struct value {
    int kind;
    union { int number; const char *text; } as;
};

static union word preset = {.bytes = {1, -2}};

static union word swapped(union word w) { return (union word){.low = w.high, .high = w.low}; }

int main(void) {
    union word w = {x}, list[2] = {preset};
    w.bytes[k & 1] = 7;
    list[k >> 1 & 1] = swapped(w);
    printf("%u %u %u %zu\n", w.whole, list[0].whole, list[1].whole, sizeof(struct value));
    struct value values[2] = {{0, {x}}, {1, {.text = "text"}}}, copy = values[1];
    printf("%d %s\n", values[0].as.number, copy.as.text);
}
