// g-budget: 0
#include <stdint.h>
#include <stdio.h>

input private uint8_t ballots[][4];

struct totals { uint16_t votes[4]; };

static void add(struct totals *t, const uint8_t *ballot) {
    for (unsigned c = 0; c < 4; c++)
        t->votes[c] += ballot[c];
}

int main(void) {
    struct totals t = {{0}};
    size_t next = 0;
    while (next < countof(ballots))
        add(&t, ballots[next++]);
    printf("%u %u %u %u\n", t.votes[0], t.votes[1], t.votes[2], t.votes[3]);
}
