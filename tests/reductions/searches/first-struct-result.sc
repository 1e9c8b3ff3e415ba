#include "../data.h"

struct Hit { bool found; int place; T value; };

static struct Hit search(void) {
    for (int i = 0; i < (int)N; i++)
        if (a[i] == key) {
            struct Hit hit = {true, i, b[i]};
            return hit;
        }
    struct Hit none = {false, -1, 0};
    return none;
}

int main(void) {
    struct Hit hit = search();
    printf("%d %d %d\n", hit.found, hit.place, hit.value);
}
