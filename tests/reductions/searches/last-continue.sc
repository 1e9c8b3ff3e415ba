#include "../data.h"

int main(void) {
    int place = -1, count = 0;
    for (int i = 0; i < (int)N; i++) {
        if (a[i] < key) continue;
        if (b[i] > key) continue;
        place = i;
        count++;
    }
    printf("%d %d\n", place, count);
}
