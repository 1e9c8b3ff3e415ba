#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct __attribute__((packed)) wire { char kind; int length; short tail[2]; };
struct spaced { char first; _Alignas(16) char second; } __attribute__((aligned(32)));
struct partly { char first; int second __attribute__((packed)); };
enum __attribute__((packed)) small { LOW, HIGH = 300 };
typedef int loose __attribute__((aligned(1)));

input private uint8_t received[9];

int main(void) {
    const struct wire *wire = (const struct wire *)received;
    printf("%zu %zu %zu\n", sizeof(struct wire), sizeof(struct spaced), sizeof(struct partly));
    printf("%zu %zu\n", offsetof(struct wire, tail[1]), offsetof(struct spaced, second));
    printf("%zu %zu\n", sizeof(enum small), sizeof(struct { char c; loose n; }));
    printf("%d %d\n", wire->length, wire->tail[1]);
}
