#include "../data.h"

int main(void) {
    T least = INT_MAX;
    int place = -1;
    for (size_t i = 0; i < N; i++)
        if (a[i] < least && b[i] > key) {
            least = a[i];
            place = i;
        }
    printf("%d %d\n", least, place);
}
