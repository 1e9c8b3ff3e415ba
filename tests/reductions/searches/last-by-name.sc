#define T int8_t
#include "../data.h"

int main(void) {
    char wanted[7] = {'a', key, 0, twin[0]};
    int found = 0;
    for (size_t i = 0; i < N; i++) {
        char name[7] = {'a', a[i], 0, b[i]};
        if (!strncmp(name, wanted, sizeof name)) found = price[i];
    }
    printf("%d\n", found);
}
