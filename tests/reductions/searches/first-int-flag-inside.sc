#include "../data.h"

int main(void) {
    int seen = 0, place = 0;
    long sum = 0;
    for (size_t i = 0; i < N; i++) {
        sum += b[i];
        if (a[i] > key) {
            if (seen == 0) place = i;
            seen = 1;
        }
    }
    printf("%d %ld\n", place, sum);
}
