#pragma secc precision 32
#include <complex.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

input private char word[4];

double complex unreached(void) {
    uint8_t real;
    scanf("%" SCNu8, &real);
    return real + I;
}

static int checked(int value) {
    if (value != 0) return value;
    abort();
}

int main(void) {
    size_t (*measure)(const char *) = strlen;
    div_t parts = div(-checked(word[0]), 10);
    int pair[2] = {1, 2};
    bzero(pair, sizeof *pair);
    printf("%d %d %ld %d %d\n", parts.quot, parts.rem, ldiv(7, 2).rem, pair[0], pair[1]);
    printf("%s %zu %.3f\n", strndup(word, 2), measure(word), (double)sqrtl(M_PI_4));
    return 0;
}
