// Secure C's words are keywords only where they could not be names.
#include <stdio.h>

input private int secret;
open int shown = 3;
int output[2];

struct input { int open, private, *bound; };
enum { NONE, open_door };

static int twice(int input) { return 2 * input; }
static int both(int open, int private) { return open * private; }
static int bound(int value) { return value > 9 ? 9 : value; }
static int apply(int (*input)(int open), int output) { return input(output); }

static int shadowed(void) {
    typedef short input;
    input open_value = 4, private = open_value;
    const input *open = &private;
    return *open * private;
}

int main(void) {
    int input = secret, passes = 0;
    struct input door = {.open = 1, .private = input, &passes};
    int open *view = &shown;
    while (input > 0) bound(4) {
        input /= 10;
        ++*door.bound;
    }
    for (int i = 0; i < 2; i++) bound(i);
    output[0] = twice(door.private), output[1] = both(door.open, *view);
    if (shown) goto output;
    passes = 0;
output:
    printf("%d %d %d %d %d\n", output[0], output[1], passes, apply(bound, 12), shadowed());
    return 0;
}
