#include "../data.h"

int main(void) {
    int found = 0, place = -1;
    for (int i = 0; i < (int)N && !found; i++) {
        if (a[i] == key) {
            found = 1;
            place = i;
        }
    }
    printf("%d %d\n", found, place);
}
