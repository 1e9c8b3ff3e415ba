// The state stays bits from pass to pass of a run-time loop.
// g-calls: 93
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private uint8_t message[];

int main(void) {
    uint16_t crc = 0xffff;
    for (size_t i = 0; i < countof(message); i++) {
        crc ^= message[i] << 8;
        for (int k = 0; k < 8; k++)
            crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
    }
    printf("%04x\n", crc);
}
