// A network that sorts every pattern of zeros and ones sorts everything.
#include <secure.h>
#include <stdio.h>

int main(void) {
    int unsorted = 0;
    for (int n = 0; n <= 7; n++)
        for (int pattern = 0; pattern < 1 << n; pattern++) {
            int a[7];
            for (int i = 0; i < n; i++)
                a[i] = pattern >> i & 1;
            SECURE_SORT(a, n);
            for (int i = 1; i < n; i++)
                unsorted += a[i - 1] > a[i];
        }
    printf("%d unsorted\n", unsorted);
    return 0;
}
