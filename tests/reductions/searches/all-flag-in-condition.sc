#include "../data.h"

int main(void) {
    int same = 1;
    for (size_t i = 0; same && i < N; i++) same = a[i] == twin[i];
    printf("%d\n", same);
}
