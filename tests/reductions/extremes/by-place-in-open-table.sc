#include "../data.h"

int main(void) {
    int best = -1;
    for (int i = 0; i < (int)N; i++) {
        if (a[i] < key) continue;
        if (best < 0 || price[i] < price[best]) best = i;
    }
    printf("%d\n", best);
}
