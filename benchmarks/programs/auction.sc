// A sealed-bid auction: the highest bidder wins, and pays the second highest bid (Vickrey, 1961).
// Of equal bids the earliest wins.
#include <stdint.h>
#include <stdio.h>

input private uint16_t bids[];

int main(void) {
    int winner = 0, highest = 0, price = 0;
    for (int i = 0; i < (int)countof(bids); i++) {
        if (bids[i] > highest) {
            highest = bids[i];
            winner = i;
        }
    }
    for (int i = 0; i < (int)countof(bids); i++) {
        if (i != winner && bids[i] > price) price = bids[i];
    }
    printf("bidder %d pays %d\n", winner, price);
    return 0;
}
