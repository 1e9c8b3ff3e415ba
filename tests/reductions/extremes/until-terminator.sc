#include "../data.h"

int main(void) {
    T most = INT_MIN;
    int place = -1;
    for (size_t i = 0; i < N; i++) {
        if (a[i] != twin[i]) break;
        if (b[i] > most) {
            most = b[i];
            place = i;
        }
    }
    printf("%d %d\n", most, place);
}
