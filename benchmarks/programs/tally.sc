// Counts any number of encrypted ballots. Sums need no G, so the host needs no oracle.
#include <stdint.h>
#include <stdio.h>

#define CANDIDATES 4

input private int16_t ballots[][CANDIDATES];

int main(void) {
    int votes[CANDIDATES] = {0};
    for (size_t b = 0; b < countof(ballots); b++)
        for (int c = 0; c < CANDIDATES; c++)
            votes[c] += ballots[b][c];
    for (int c = 0; c < CANDIDATES; c++)
        printf("candidate %d: %d\n", c, votes[c]);
    return 0;
}
