// One function with every operator serves open and private arguments.
#include <stdio.h>

input open signed char open_pair[2];
input private signed char private_pair[2];

static void show(signed char a, signed char b) {
    printf("%d %d %d %d %d\n", a + b, a - b, a * b, a / b, a % b);
    printf("%d %d %d %d %d %d\n", a & b, a | b, a ^ b, ~a, a >> 2, b << (b & 3));
    printf("%d%d%d%d%d%d\n", a < b, a <= b, a > b, a >= b, a == b, a != b);
    printf("%d %d %d %d %d %d\n", !a, a && b, a || b, -a, +a, a < 0 ? b : a);
    printf("%d %d\n", 1 + b * 2 << 1 > 3 == 1, (a++, 100 - a - 3));
}

int main(void) {
    show(open_pair[0], open_pair[1]);
    show(private_pair[0], private_pair[1]);
    return 0;
}
