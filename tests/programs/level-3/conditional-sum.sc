// A choice by a `bool` input is a product too.
// -O3: protection = encryption
// -O3: g_calls = 0
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

input private bool smokes[], drinks[];
input private int16_t cost[];

int main(void) {
    int total = 0, both = 0, same = 0, different = 0;
    for (size_t i = 0; i < countof(cost); i++) {
        if (smokes[i]) total += cost[i];
        both += smokes[i] & drinks[i];
        same += smokes[i] == drinks[i];
        different += smokes[i] != drinks[0];
    }
    printf("%d %d %d %d\n", total, both, same, different);
}
