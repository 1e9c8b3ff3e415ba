#include "../data.h"

int main(void) {
    T least = a[0];
    int place = 0;
    for (size_t i = 0; i < N; i++) {
        if (a[i] < least) {
            least = a[i];
            place = i;
        }
        if (b[i] == key) break;
    }
    printf("%d\n", place);
}
