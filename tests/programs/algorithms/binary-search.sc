#include <stdint.h>
#include <stdio.h>

input private int16_t t[], q;

int main(void) {
    int lo = 0, hi = countof(t) - 1, at = -1;
    while (lo <= hi)
        bound(5) {
            int mid = (lo + hi) / 2;
            if (t[mid] == q) {
                at = mid;
                break;
            }
            if (t[mid] < q)
                lo = mid + 1;
            else
                hi = mid - 1;
        }
    printf("%d\n", at);
}
