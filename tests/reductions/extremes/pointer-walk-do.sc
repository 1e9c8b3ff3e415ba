#include "../data.h"

int main(void) {
    const T *p = a, *end = a + N;
    T least = *p;
    long place = 0;
    do {
        if (!(*p >= least)) {
            least = *p;
            place = p - a;
        }
    } while (++p < end);
    printf("%d %ld\n", least, place);
}
