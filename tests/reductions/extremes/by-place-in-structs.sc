#include "../data.h"

struct Bid { T amount, time; };
static struct Bid bids[1000];

int main(void) {
    for (size_t i = 0; i < N; i++) {
        bids[i].amount = a[i];
        bids[i].time = b[i];
    }
    unsigned winner = 0;
    for (int i = 1; i < (int)N; i++)
        if (bids[i].amount > bids[winner].amount ||
            (bids[i].amount == bids[winner].amount && bids[i].time < bids[winner].time))
            winner = i;
    printf("%u\n", winner);
}
