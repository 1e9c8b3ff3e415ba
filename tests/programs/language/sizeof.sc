// `sizeof` counts C's bytes, padding included, and does not evaluate its operand.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

struct padded { char a; int64_t b; short c; };
struct nested { char a; struct { short b; char c; } inner[3]; char *d; };

input private uint16_t samples[];

_Static_assert(sizeof(struct padded) == 24, "fields are aligned");
static char sized_by_type[sizeof(struct nested) / 2];

static size_t of_parameter(uint16_t list[100]) { return sizeof(list + 0); }

int main(void) {
    static_assert(sizeof(int[2][3]) == 6 * sizeof(int), "arrays have no padding");
    struct nested n;
    int calls = 0;
    char c = 0;
    printf("%zu %zu %zu\n", sizeof n, sizeof n.inner, sizeof sized_by_type);
    printf("%zu %zu %zu %zu\n", sizeof c, sizeof +c, sizeof(c + 1L), sizeof(c < 1));
    printf("%zu %zu\n", sizeof(calls++), of_parameter(samples));
    open size_t length = sizeof samples / sizeof *samples;
    printf("%zu %zu %d\n", length, countof(samples), calls);
    return 0;
}
