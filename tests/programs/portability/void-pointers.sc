// A `void *` goes back to the type that it came from, in either sign.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

input private uint8_t bytes[6];
input private int numbers[4];

struct pair { short first; int *second; long third; };
enum kind { BYTE, NUMBER, PAIR };
struct item { enum kind kind; void *data; };

static int shared = 7;
static void *const anchor = &shared;

static long valueOf(struct item item) {
    switch (item.kind) {
        case BYTE: return *(const char *)item.data;
        case NUMBER: return *(unsigned *)item.data;
        default: {
            const struct pair *pair = item.data;
            return pair[-1].first + *pair->second + pair->third;
        }
    }
}

static void *copy(void *to, const void *from, size_t size) { return memcpy(to, from, size); }

static void load(int *to, const void *from) { memcpy(to, from, 2 * sizeof *to); }

int main(void) {
    struct pair pairs[2] = {{bytes[0], NULL, 0}, {0, &numbers[2], numbers[3]}};
    struct item items[] = {{BYTE, bytes + 1}, {NUMBER, numbers}, {PAIR, &pairs[1]}};
    for (int i = 0; i < 3; i++) printf("%ld ", valueOf(items[i]));

    char text[6];
    uint8_t *view = copy(text, bytes, sizeof text);
    view[2] += 100;
    int two[2];
    load(two, numbers + 1);
    memset((void *)numbers, 0, sizeof(int));
    printf("%d %d %d %d\n", text[2], view[2], two[1], numbers[0]);

    void *none = (char *)NULL, *first = pairs, *second = pairs + 1;
    void **slot = &second;
    const int *fixed = (const int *)(const char *)&shared;
    *(int *)fixed += 1;
    printf("%d %d %d %d %d\n", (int *)none == NULL, first < *slot, second == &pairs[1], !anchor,
           *(int *)(shared ? anchor : two));
    return 0;
}
