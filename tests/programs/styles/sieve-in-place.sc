// g-budget: 0
#include <stdbool.h>
#include <stdio.h>

input private bool flags[];

int main(void) {
    flags[0] = flags[1] = false;
    for (size_t p = 2; p < countof(flags); p++)
        for (size_t k = 2 * p; k < countof(flags); k += p)
            flags[k] = false;
    int primes = 0;
    for (size_t i = 0; i < countof(flags); i++)
        if (flags[i]) primes++;
    printf("%d\n", primes);
}
