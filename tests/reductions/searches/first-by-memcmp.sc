#define T uint8_t
#include "../data.h"

int main(void) {
    int place = -1;
    for (int i = 0; i + 1 < (int)N && place < 0; i++)
        if (memcmp(&a[i], &twin[N - 2], 2) == 0) place = i;
    printf("%d\n", place);
}
