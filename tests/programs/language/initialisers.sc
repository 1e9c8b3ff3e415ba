// Designators, left-out braces, and the zeros that fill the rest.
#include <stdio.h>

enum { LOW, MIDDLE, HIGH, LEVELS };
struct range { int from, to; };
struct rule { char tag[3]; struct range ranges[2]; const int *weight; };

input private int secret;

static const int weights[LEVELS] = {[HIGH] = 9, [LOW] = 1};
static int sparse[] = {[4] = 40, 50, [1] = 10, 20};
static int flat[2][3] = {1, 2, 3, 4};
static struct rule rules[] = {
    {"ab", {{1, 2}, {3, 4}}, &weights[HIGH]},
    [2] = {.ranges[1].to = 8, weights + 1, .tag = {'c'}},
    {"d", 5, 6, 7},
};
static long untouched[2];

static void print(const int *list, int length) {
    for (int i = 0; i < length; i++) printf("%d%c", list[i], i + 1 < length ? ' ' : '\n');
}

int main(void) {
    print(weights, LEVELS);
    print(sparse, countof(sparse));
    print(flat[1], 3);
    for (size_t i = 0; i < countof(rules); i++) {
        const struct rule *r = rules + i;
        printf("[%s] %d %d %d\n", r->tag, r->ranges[1].from, r->ranges[1].to,
               r->weight ? *r->weight : -1);
    }
    for (int pass = 0; pass < 2; pass++) {
        int fresh[4] = {[2] = secret + pass}, unset, scalar = {3};
        fresh[0] += scalar + unset++;
        print(fresh, 4);
    }
    print((int[]){secret, -secret}, 2);
    printf("%ld\n", untouched[1]);
    return 0;
}
