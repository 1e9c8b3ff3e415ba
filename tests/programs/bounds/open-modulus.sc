// An open divisor of 0, which only switched-off code can meet, makes no garbage.
// bounds: 28
#include <stdint.h>
#include <stdio.h>

input private uint8_t base, enabled;
input open uint8_t moduli[];

int main(void) {
    unsigned power = 1;
    for (size_t i = 0; i < countof(moduli); i++)
        if (enabled > i) power = power * base % moduli[i];
    printf("%u\n", power);
}
