#include "../data.h"

int main(void) {
    int matches = 0, place = -1;
    for (size_t i = 0; i < N; i++)
        if (a[i] == key && matches++ == 0) place = i;
    printf("%d %d\n", matches, place);
}
