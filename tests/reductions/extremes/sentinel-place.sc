#include "../data.h"

int main(void) {
    int place = -1;
    T most = 0;
    for (size_t i = 0; i < N; i++)
        if (place < 0 || a[i] > most) {
            most = a[i];
            place = i;
        }
    printf("%d %d\n", most, place);
}
