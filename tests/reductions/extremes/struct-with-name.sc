#define T int8_t
#include "../data.h"

struct person { T name[4]; int age; };

int main(void) {
    struct person oldest = {{0}, INT_MIN};
    for (size_t i = 0; i < N; i++) {
        struct person next = {{b[i], twin[i], key}, a[i]};
        if (next.age > oldest.age) oldest = next;
    }
    printf("%d %d %d %d\n", oldest.age, oldest.name[0], oldest.name[1], oldest.name[2]);
}
