#define T int8_t
#include "../data.h"

struct record { char name[16]; int price; };

int main(void) {
    struct record rows[N];
    for (size_t i = 0; i < N; i++)
        rows[i] = (struct record){{'n', 'a', 'm', 'e', ' ', 'o', 'f', a[i], 0, b[i]}, price[i]};
    char wanted[16] = {'n', 'a', 'm', 'e', ' ', 'o', 'f', key, 0, twin[0]};
    int place = -1;
    for (int i = 0; i < (int)N; i++) {
        if (strcmp(wanted, rows[i].name) == 0) {
            place = i;
            break;
        }
    }
    printf("%d\n", place);
}
