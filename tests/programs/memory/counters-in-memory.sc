// A counter that is global, or whose address is taken, still gives its loop an open exit.
#include <stdio.h>
input private short a[4], x;
int i, j, n = 4, unset;
struct { int at; } cursor;
short *walker;

static void clear(int *counter) { *counter = 0; }
static int peek(const int *counter) { return a[*counter]; }
static int sum(void) {
    int total = 0;
    for (j = 0; j < n; j++) total += a[j];
    return total;
}

int main(void) {
    for (i = 0; i < n; i++)
        if (a[i] == x) break;
    printf("%d\n", i);
    int k, pairs = 0;
    clear(&k);
    for (k = 0; k < n && peek(&k) != 1; k++) {}
    for (i = 0; i < n; i++)
        for (j = i + 1; j < n; j++)
            if (a[i] == a[j]) {
                pairs++;
                break;
            }
    while (unset < n && a[unset] > 1) unset++;
    for (cursor.at = 3; cursor.at >= 0 && a[cursor.at] != 4; cursor.at--) {}
    for (walker = a; walker < a + n && *walker != 1; walker++) {}
    printf("%d %d %d %d %d\n", k, pairs, unset, cursor.at, (int)(walker - a));
    printf("%d\n", x > 0 ? sum() : 0);
}
