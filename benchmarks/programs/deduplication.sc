// Prints the values, with 0 in place of each one that came before.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define N 32

input private int16_t values[N];

int main(void) {
    for (int i = 0; i < N; i++) {
        bool seen = false;
        for (int j = 0; j < i; j++)
            if (values[j] == values[i]) seen = true;
        printf("%d\n", seen ? 0 : values[i]);
    }
    return 0;
}
