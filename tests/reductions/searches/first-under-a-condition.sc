#include "../data.h"

int main(void) {
    int place = -1;
    if (key != 1)
        for (size_t i = 0; i < N; i++)
            if (price[i] == key) {
                place = i;
                break;
            }
    printf("%d\n", place);
}
