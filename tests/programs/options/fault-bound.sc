#include <stdio.h>

// flags: --bound=4
input private unsigned char n;

static int triangle(int k) { return k > 0 ? k + triangle(k - 1) : 0; }  // fault

int main(void) {
    int bits = 0;
    for (int rest = n; rest != 0; rest >>= 1) bits++;
    printf("%d %d\n", bits, triangle(n));
}
