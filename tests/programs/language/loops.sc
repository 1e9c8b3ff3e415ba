#include <stdio.h>

input open int start;
input private unsigned char amount;

int main(void) {
    int steps = 0;
    for (int n = start; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;

    int i, j, pairs = 0;
    for (i = 0, j = 9; i < j; i++, j--) {
        if (i == 1) continue;
        for (int k = 0;; k++) {
            if (k > i) break;
            pairs++;
        }
    }
    int odd = 0, left = 5;
    do {
        if (left % 2 == 0) continue;
        odd++;
    } while (--left > 0);
    while (left++ < 3)
        ;
    printf("%d %d %d %d %d\n", steps, pairs, i, odd, left);

    int rest = amount, coins = 0;
    while (rest >= 100) bound(2) rest -= 100, coins++;
    do bound(5) {
        rest -= 20;
        coins++;
    } while (rest > 0);
    for (; rest < 0; rest += 10) bound(start / 9) coins--;
    printf("%d %d\n", coins, rest);
    return 0;
}
