#include <stdint.h>
#include <stdio.h>

#pragma secc input bids one_row
/// Your bid, in whole euros
input private uint32_t bids[];

int main(void) {
    uint32_t highest = 0, price = 0;
    int winner = 0;
    for (int i = 0; i < (int)countof(bids); i++) {
        if (bids[i] > highest) {
            price = highest;
            highest = bids[i];
            winner = i + 1;
        } else if (bids[i] > price) {
            price = bids[i];
        }
    }
    printf("bidder %d pays %u\n", winner, price);
    return 0;
}
