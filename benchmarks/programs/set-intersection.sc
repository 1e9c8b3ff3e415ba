// Prints each member of the first set that is in the second, and 0 in place of the others.
#include <stdint.h>
#include <stdio.h>

#define N 16

input private int16_t first[N];
input private int16_t second[N];

int main(void) {
    for (int i = 0; i < N; i++) {
        int16_t common = 0;
        for (int j = 0; j < N; j++)
            if (first[i] == second[j]) common = first[i];
        printf("%d\n", common);
    }
    return 0;
}
