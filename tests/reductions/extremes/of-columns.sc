#include "../data.h"

int main(void) {
    T most[3] = {INT_MIN, INT_MIN, INT_MIN};
    int row[3] = {0};
    for (size_t i = 0; i < N / 3; i++) {
        for (int j = 0; j < 3; j++) {
            if (a[3 * i + j] > most[j]) {
                most[j] = a[3 * i + j];
                row[j] = i;
            }
        }
    }
    for (int j = 0; j < 3; j++) printf("%d %d\n", most[j], row[j]);
}
