#include "../data.h"

T highest = INT_MIN;
int winner = -1;

static void bid(int who, T amount) {
    if (amount <= highest) return;
    highest = amount;
    winner = who;
}

int main(void) {
    for (size_t i = 0; i < N; i++) bid(i, a[i]);
    printf("%d %d\n", highest, winner);
}
