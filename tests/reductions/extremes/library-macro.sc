#define T int16_t
#include "../data.h"

#include <secure.h>

int main(void) {
    int most = 0;
    for (size_t i = 0; i < N; i++) most = SECURE_MAX(most, a[i] - b[i]);
    printf("%d\n", most);
}
