#include <limits.h>
#include <stdint.h>
#include <stdio.h>

input private int32_t v[];

int main(void) {
    long s = 0, q = 0;
    int mn = INT_MAX, mx = INT_MIN;
    size_t n = countof(v);
    for (size_t i = 0; i < n; i++) {
        s += v[i];
        q += (long)v[i] * v[i];
        if (v[i] < mn)
            mn = v[i];
        if (v[i] > mx)
            mx = v[i];
    }
    long mean = s / (long)n;
    printf("%ld %ld %d %d\n", mean, q / (long)n - mean * mean, mn, mx);
}
