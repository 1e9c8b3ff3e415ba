#include <stdint.h>
#include <stdio.h>

input private uint16_t secret;

struct packet {
    uint16_t port;
    uint8_t kind;
    int32_t body[2];
};

static unsigned sum_of_bytes(const void *object, size_t size) {
    unsigned sum = 0;
    for (const uint8_t *p = object; p < (const uint8_t *)object + size; p++) sum += *p;
    return sum;
}

int main(void) {
    static struct packet packet = {80, 3, {-1, 0}};
    packet.body[1] = secret;
    const uint16_t *words = (const uint16_t *)&packet;
    // Its fields are still judged one by one.
    open int port = packet.port;
    printf("%d %u %u\n", port, sum_of_bytes(&packet, sizeof packet), words[1] + words[4]);
    printf("%d\n", (const char *)&packet + 4 == (const char *)packet.body);
}
