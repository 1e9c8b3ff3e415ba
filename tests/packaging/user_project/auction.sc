#include <stdio.h>

#include <secure.h>

#include "rules.h"

input private int16_t bids[3];

int main(void) {
    int highest = FLOOR;
    for (open size_t i = 0; i < countof(bids); i++)
        highest = SECURE_MAX(highest, bids[i]);
    printf("%d\n", highest);
    return 0;
}
