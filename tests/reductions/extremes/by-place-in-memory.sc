#include "../data.h"

int lowest = -1;

static void find_highest(const int32_t *values, int count, int *rank) {
    *rank = 1;
    for (int i = 2; i <= count; i++)
        if (values[i - 1] > values[*rank - 1]) *rank = i;
}

int main(void) {
    struct { int rank; } result;
    find_highest(a, N, &result.rank);
    for (int i = 0; i < (int)N; i++)
        if (b[i] >= key && (lowest == -1 || a[i] < a[lowest])) lowest = i;
    printf("%d %d\n", result.rank, lowest);
}
