#include "../data.h"

int main(void) {
    T least;
    size_t place;
    for (size_t i = 0; i < N; i++)
        if (i == 0 || a[i] < least) {
            least = a[i];
            place = i;
        }
    printf("%d %zu\n", least, place);
}
