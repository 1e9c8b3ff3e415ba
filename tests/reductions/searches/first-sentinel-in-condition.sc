#include "../data.h"

int main(void) {
    int place = -1;
    for (int i = 0; i < (int)N && place == -1; i++)
        if (a[i] == key) place = i;
    printf("%d\n", place);
}
