#include "../data.h"

int main(void) {
    int best = -1;
    for (int i = 0; i < (int)N; i++)
        if (b[i] > key && (best == -1 || a[i] > a[best])) best = i;
    printf("%d\n", best);
}
