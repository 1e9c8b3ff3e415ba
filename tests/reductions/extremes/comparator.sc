#include "../data.h"

struct Entry { T score, age; };
static struct Entry entries[1000];

static int compare(const struct Entry *x, const struct Entry *y) {
    if (x->score != y->score) return x->score < y->score ? -1 : 1;
    return (x->age > y->age) - (x->age < y->age);
}

int main(void) {
    for (size_t i = 0; i < N; i++) {
        entries[i].score = a[i];
        entries[i].age = b[i];
    }
    struct Entry best = entries[0];
    for (size_t i = 1; i < N; i++)
        if (compare(&entries[i], &best) > 0) best = entries[i];
    printf("%d %d\n", best.score, best.age);
}
