// Fall-through, a default in the middle, and `break` and `continue` inside a loop.
#include <stdio.h>

input private signed char codes[5];
input open signed char open_codes[5];

static int score(const signed char *list) {
    int total = 0;
    for (int i = 0; i < 5; i++) {
        switch (list[i]) {
            case -1:
                continue;
            case 1:
            case 2:
                total += 10;
                /* falls through */
            default:
                total += 1;
                break;
            case 'x': {
                int bonus = 100;
                switch (i) {
                    case 0: bonus = 0;
                }
                total += bonus;
            }
            case 3 + 4:
                total += 1000;
        }
        total *= 2;
    }
    return total;
}

int main(void) {
    printf("%d %d\n", score(codes), score(open_codes));
    return 0;
}
