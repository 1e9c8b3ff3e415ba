// The sieve of Eratosthenes: prints each flagged number that is prime, and 0 for the others.
#include <stdint.h>
#include <stdio.h>

#define N 256

input private int16_t flags[N];

int main(void) {
    int16_t prime[N];
    for (int i = 0; i < N; i++)
        prime[i] = flags[i];
    for (int p = 2; p * p < N; p++)
        for (int multiple = p * p; multiple < N; multiple += p)
            prime[multiple] = 0;
    for (int i = 2; i < N; i++)
        printf("%d%c", prime[i] * i, i % 16 == 15 ? '\n' : ' ');
    return 0;
}
