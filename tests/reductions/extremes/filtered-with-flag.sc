#include "../data.h"

int main(void) {
    int have = 0;
    T least = 0;
    for (size_t i = 0; i < N; i++) {
        if (b[i] < key) continue;
        if (!have || a[i] < least) {
            least = a[i];
            have = 1;
        }
    }
    printf("%d %d\n", have, least);
}
