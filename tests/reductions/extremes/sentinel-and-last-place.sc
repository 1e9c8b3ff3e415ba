#include "../data.h"

int main(void) {
    int most = INT_MIN, place = -1;
    for (int i = 0; i < (int)N; i++)
        if (most <= a[i]) {
            most = a[i];
            place = i;
        }
    printf("%d %d\n", most, place);
}
